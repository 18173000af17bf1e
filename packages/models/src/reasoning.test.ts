import type { Model, ModelResponse } from "@x/core";
import { expect, test } from "vitest";
import { withoutReasoning } from "./reasoning.js";
import { resolveModel } from "./resolve-model.js";

const request = { messages: [] };

/** A scripted model that gives these replies in turn, and streams them a character at a time. */
function replying(id: string, ...replies: ModelResponse[]): Promise<Model> {
  const next = () => replies.shift() as ModelResponse;
  return resolveModel({
    id,
    generate: async () => next(),
    async *stream() {
      const response = next();
      for (const text of response.text) yield { type: "text", text };
      yield { type: "finish", response };
    },
  });
}

async function read(model: Model) {
  const pieces: string[] = [];
  for await (const part of model.stream?.(request) ?? []) {
    if (part.type === "finish") return { pieces, response: part.response };
    pieces.push(part.text);
  }
  throw new Error("The stream did not finish.");
}

test.each([
  ["<think>\nHm.\n</think>\n\nbilling", "Hm.", "billing"],
  ["\n<think>Hm.</think>billing", "Hm.", "billing"],
  ["<think>\n\n</think>\n\nbilling", "", "billing"],
  ["<think>a</think>\n<think>b</think>\nbilling", "a\n\nb", "billing"],
  ['<think>Hm.</think>{"a":"</think>"}', "Hm.", '{"a":"</think>"}'],
  ["<think></think>a\n</think>\nb", "", "a\n</think>\nb"],
  ["Hm.\n</think>\n\nbilling", "Hm.", "billing"],
  ['It says "twice".</think>billing', 'It says "twice".', "billing"],
  ['A 5" screen\n</think>\nbilling', 'A 5" screen', "billing"],
  ["so billing </think>\n\nbilling", "so billing", "billing"],
  ["</think>\n\nbilling", "", "billing"],
])("splits %j, whole and streamed, once", async (raw, reasoning, text) => {
  const reply = { text: raw, finishReason: "stop" } as const;
  const response = { ...reply, text, reasoning };
  expect(withoutReasoning(reply)).toEqual(response);
  expect(withoutReasoning(response)).toEqual(response);
  const streamed = await read(await replying("scripted-r1", reply));
  expect([streamed.pieces.join(""), streamed.response]).toMatchObject([text, response]);
  expect(streamed.pieces.length).toBeGreaterThan(1);
});

test.each([
  "Qwen writes <think>its thoughts</think> first.",
  "Write:\n<think>\nthoughts\n</think>\n\nand then the answer.",
  "End with </think> and answer.",
  "The closing tag is </think>",
  "Use `</think>` or '</think>' (</think>).",
  "<think> is a tag.",
  "</think> is a tag.",
  '{"a":"x \\" y.</think>z"}',
  'Here:\n{\n  "a": "x\\n</think>\\n\\ny"\n}',
  "```\n</think>\n```",
  "  <thing>",
  "<",
])("leaves %j whole", async (text) => {
  const reply = { text, finishReason: "stop" } as const;
  expect(withoutReasoning(reply)).toBe(reply);
  expect((await read(await replying("scripted", reply))).pieces.join("")).toBe(text);
});

test.each(["length", "stop", undefined] as const)("finds no answer in open reasoning that ends by %s", async (end) => {
  const streamed = await read(await replying("scripted", { text: "<think>\nIt is billing", finishReason: end }));
  expect(streamed).toEqual({ pieces: [], response: { text: "", reasoning: "It is billing", finishReason: "length" } });
});

test("learns that a model's replies begin inside their reasoning", async () => {
  const whole = { text: "Hm.\n</think>\n\nab", finishReason: "stop" } as const;
  const model = await replying("scripted", whole, whole, { text: "Maybe billing", finishReason: "length" });
  expect((await model.generate(request)).text).toBe("ab");
  expect((await read(model)).pieces).toEqual(["a", "b"]);
  expect(await model.generate(request)).toEqual({ text: "", reasoning: "Maybe billing", finishReason: "length" });
});
