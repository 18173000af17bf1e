import type { Model, ModelResponse } from "@x/core";

const open = "<think>";
const close = "</think>";

/** Families whose chat template may write the opening tag itself, so that the reply has only the closing one. */
const oftenOpenedByTemplate = /\br1\b|qwq|qwen-?3|thinking/i;

/** Moves reasoning that the model wrote between tags from `text` to `reasoning`. Doing it again changes nothing. */
export function withoutReasoning(response: ModelResponse): ModelResponse {
  let { text, finishReason } = response;
  const thoughts: string[] = [];
  const takeUpTo = (start: number, end: number) => {
    thoughts.push(text.slice(start, end).trim());
    text = text.slice(end + close.length).trimStart();
  };

  const loneClose = loneClosingTag(response);
  if (loneClose >= 0) takeUpTo(0, loneClose);
  while (text.trimStart().startsWith(open)) {
    const [start, end] = [text.indexOf(open) + open.length, text.indexOf(close)];
    // A finished sentence such as "<think> is a tag." is an answer.
    if (end < 0 && finishReason !== "length" && /^ +\S/.test(text.slice(start))) break;
    if (end < 0 && (finishReason ?? "stop") === "stop") finishReason = "length";
    takeUpTo(start, end < 0 ? text.length : end);
  }
  if (thoughts.length === 0) return response;
  const reasoning = [response.reasoning, ...thoughts].filter(Boolean).join("\n\n");
  return { ...response, text, reasoning, ...(finishReason && { finishReason }) };
}

/** Where a closing tag ends reasoning that no tag opened, or -1. Tags in quotes, code or JSON are only mentioned. */
function loneClosingTag({ text, reasoning }: ModelResponse): number {
  if (reasoning !== undefined || !text.includes(close)) return -1;
  let quote: string | undefined;
  for (const { 0: mark, index } of text.matchAll(/<\/?think>|```|\\["\\]|["`\n]/g)) {
    if (quote) {
      if (mark === quote || (mark === "\n" && quote !== "```")) quote = undefined;
    } else if (mark === open) return -1;
    else if (mark === close && !inSentence(text, index)) return index;
    else if (/^["`]/.test(mark)) quote = mark;
  }
  return -1;
}

/** Whether the closing tag at `at` stands in a sentence, as a word would. */
function inSentence(text: string, at: number): boolean {
  const [before, after] = [text.slice(Math.max(0, at - 2), at), text.slice(at + close.length, at + close.length + 2)];
  if (after === "\n\n") return false;
  return /([^.!?\s] |\s['‘“*]|[(>])$/.test(before) || /^[.,;:)]/.test(after) || (at === 0 && after.startsWith(" "));
}

/** For a model whose replies begin inside their reasoning: one that was cut off before any closing tag is all reasoning. */
export function cutOffInReasoning(answer: ModelResponse): ModelResponse {
  const isCut = answer.finishReason === "length" && answer.reasoning === undefined;
  return isCut ? { ...answer, text: "", reasoning: answer.text } : answer;
}

/** Keeps reasoning out of the text of `model`'s answers and streams. */
export function withReasoningApart(model: Model): Model {
  /** Whether the last finished reply began in the middle of its reasoning. */
  let beginsInside: boolean | undefined;
  function split(response: ModelResponse): ModelResponse {
    const closed = loneClosingTag(response) >= 0;
    if (closed || response.finishReason === "stop") beginsInside = closed;
    const answer = withoutReasoning(response);
    if (closed) return { ...answer, beganInReasoning: true };
    return beginsInside ? cutOffInReasoning(answer) : answer;
  }

  const { stream } = model;
  return {
    ...model,
    generate: async (request, options) => split(await model.generate(request, options)),
    stream:
      stream &&
      async function* (request, options) {
        const inside = beginsInside ?? oftenOpenedByTemplate.test(model.id);
        let held: string | undefined = "";
        for await (const part of stream(request, options)) {
          if (part.type === "finish") {
            const response = split(part.response);
            if (held && response.text) yield { type: "text", text: response.text };
            yield { ...part, response };
          } else if (held === undefined) yield part;
          else {
            held += part.text;
            const text = answerSoFar(held, inside);
            if (text === "") continue;
            held = undefined;
            yield { type: "text", text };
          }
        }
      },
  };
}

/** The answer in the start of a reply, which is empty while all of it may be reasoning. */
function answerSoFar(start: string, beginsInside: boolean): string {
  const { text, reasoning } = withoutReasoning({ text: start, finishReason: "length" });
  const undecided = [open, close].some((tag) => tag.startsWith(text.trimStart()));
  return undecided || (beginsInside && reasoning === undefined) ? "" : text;
}
