import type { Message } from "../ports/model.js";
import { messagesOfRounds } from "../tool-loop.js";
import type { Example } from "./prompt.js";

/**
 * What follows an example's question: its calls of tools, their results, and its answer. The Python client does the same.
 * @param position The example's place among those that are shown, which keeps the ids of calls apart.
 */
export function repliesOf({ output, toolCalls }: Example, position: number): Message[] {
  const answer: Message = { role: "assistant", content: output };
  if (!toolCalls) return [answer];
  // Providers want a result for every call, and some want an id of exactly nine letters and digits.
  const calls = toolCalls.map(({ name, arguments: given, result }, at) => ({
    name,
    arguments: given,
    id: `ex${String(position).padStart(4, "0")}${String(at).padStart(3, "0")}`,
    result: result === undefined ? "Done." : result,
  }));
  const replies: (typeof calls)[] = [];
  for (const [at, call] of calls.entries())
    if (!(toolCalls[at]?.parallel && replies.at(-1)?.push(call))) replies.push([call]);
  return [...messagesOfRounds(replies.map((each) => ({ text: "", calls: each }))), ...(output === "" ? [] : [answer])];
}
