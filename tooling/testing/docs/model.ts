import { seededRandom } from "@x/core";
import { readTickets } from "../../simulations/loop/run-loop.js";
import type { ChatReply, ChatRequest } from "../chat-server.js";

/** The scripted model of the manual's examples. It routes the example's tickets, and does so better with examples. */
export async function scriptedAnswers(): Promise<(request: ChatRequest) => ChatReply> {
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
    if (messages[0]?.content.startsWith("You help with orders")) return orderAgent(messages);
    if (all.includes("a factor of n")) return JSON.stringify({ answer: 7 });
    if (all.includes("Read this invoice")) return JSON.stringify({ total: 12.5 });
    if (all.includes("Write SQL for")) return JSON.stringify({ sql: "select count(*) from users" });

    const ticket = tickets.find(({ text }) => messages.at(-1)?.content.includes(text));
    if (!ticket) return "billing";
    return seededRandom(ticket.text)() < (messages.length > 3 ? 0.9 : 0.5) ? ticket.expected : "somebody";
  };
}

/** It looks an order up and repeats the result, but takes the first number in the question for the order's. */
function orderAgent(messages: ChatRequest["messages"]): ChatReply {
  const { role, content = "" } = messages.at(-1) ?? {};
  if (role === "tool") return `The order is ${/"status": ?"(\w+)"/.exec(content)?.[1] ?? "unknown"}.`;
  const id = /\d+/.exec(content)?.[0];
  if (!id) return "What is your order number?";
  const call = { id: "call-1", type: "function", function: { name: "find_order", arguments: JSON.stringify({ id }) } };
  const message = { role: "assistant", content: null, tool_calls: [call] };
  const usage = { prompt_tokens: 20, completion_tokens: 5, total_tokens: 25 };
  return { status: 200, body: { choices: [{ index: 0, message, finish_reason: "tool_calls" }], usage } };
}
