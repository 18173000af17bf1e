import { seededRandom } from "@x/core";
import { readTickets } from "../../simulations/loop/run-loop.js";
import type { ChatRequest } from "../chat-server.js";

/** The scripted model of the manual's examples. It routes the example's tickets, and does so better with examples. */
export async function scriptedAnswers(): Promise<(request: ChatRequest) => string> {
  const tickets = (await readTickets()).sort((a, b) => b.text.length - a.text.length);
  let drafted = 0;
  return ({ messages }) => {
    const all = messages.map(({ content }) => content).join("\n");
    if (all.includes("You grade one answer")) return JSON.stringify({ reason: "Scripted.", pass: true, score: 1 });
    if (all.includes("You write test cases")) {
      const expected = /must be "(\w+)"/.exec(all)?.[1];
      return Array.from({ length: 8 }, () => JSON.stringify({ text: `Draft ${++drafted}`, expected })).join("\n");
    }
    if (all.includes("Where is parcel")) {
      const [, source, place] = /.*\[Source (\d)[^\]]*\]\n[^\n]*waits in (locker \d+)/s.exec(all) ?? [];
      return place ? `${place} [Source ${source}]` : "The passages do not say.";
    }
    if (all.includes("a factor of n")) return JSON.stringify({ answer: 7 });
    if (all.includes("Read this invoice")) return JSON.stringify({ total: 12.5 });
    if (all.includes("Write SQL for")) return JSON.stringify({ sql: "select count(*) from users" });

    const ticket = tickets.find(({ text }) => messages.at(-1)?.content.includes(text));
    if (!ticket) return "billing";
    return seededRandom(ticket.text)() < (messages.length > 3 ? 0.9 : 0.5) ? ticket.expected : "somebody";
  };
}
