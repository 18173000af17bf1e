import { seededRandom } from "@x/core";
import { readTickets } from "./run-loop.js";

/** A scripted model that rambles until it is shown examples, and then routes seven tickets in ten rightly. */
export async function scriptedTriage(): Promise<(request: { messages: readonly { content: string }[] }) => string> {
  const tickets = (await readTickets()).sort((a, b) => b.text.length - a.text.length);
  return ({ messages }) => {
    const ticket = tickets.find(({ text }) => messages.at(-1)?.content.includes(text));
    if (!ticket || messages.length < 4) return "Thank you for writing to us!";
    return seededRandom(ticket.text)() < 0.7 ? ticket.expected : "somebody";
  };
}
