import { resolveTokenizer } from "@x/models";
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildContext, buildFromTemplate, buildPrompt } from "./index.js";

const pieces = [
  ..."the river rose 1,204 metres. Привет мир. مرحبا بالعالم، كَتَبَ 你好世界。 こんにちは สวัสดีครับ नमस्ते दुनिया 한국어 שלום".split(
    " ",
  ),
  ...["👩‍👩‍👧", " ", " ", "\n", "\r\n", "'s", "/", "\ud83d", "<|endoftext|>", "[Source 2: x]", "</context>", "{query}"],
];
const text = fc
  .array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: "binary", maxLength: 3 })), {
    maxLength: 40,
    size: "max",
  })
  .map((parts) => parts.join(""));
const windows = fc
  .tuple(
    text,
    fc.option(fc.constantFrom(...pieces), { nil: undefined }),
    fc.array(fc.nat(60), { minLength: 1, maxLength: 4 }),
  )
  .map(([whole, id, starts]) => starts.map((start) => ({ id, text: whole.slice(start, start + 60) })));
const options = fc.record(
  {
    chunks: fc.array(windows, { maxLength: 5, size: "max" }).map((documents) => documents.flat()),
    separator: fc.constantFrom("", " ", "\n---\n", "s"),
    header: fc.constantFrom("", "السياق:", "<docs>"),
    footer: fc.constantFrom("", "。。"),
    citations: fc.boolean(),
    diversity: fc.constantFrom(0, 0.5),
    order: fc.constantFrom("best-last", "edges", "given"),
    overflow: fc.constantFrom("skip", "stop", "truncate"),
  },
  { requiredKeys: ["chunks"] },
);
const superadditive = { id: "scripted:squares", count: ({ length }: string) => Math.ceil(length ** 2 / 500) };

test.each([await resolveTokenizer("o200k_base"), await resolveTokenizer("cl100k_base"), superadditive])(
  "under $id, no prompt passes its budget, and every chunk is accounted for",
  (tokenizer) => {
    let tight = 0;
    fc.assert(
      fc.property(options, text, fc.nat(250), fc.nat(2), (given, query, room, kind) => {
        const build = (more: { maxTokens: number; chunks?: [] }) => {
          const all = { ...given, tokenizer, ...more };
          if (kind === 0) return buildContext(all);
          if (kind === 1) return buildPrompt({ ...all, query, system: "أجب بإيجاز" });
          return buildFromTemplate({ ...all, query, template: "a{context}{query}'{context}s" });
        };
        const maxTokens = build({ maxTokens: Infinity, chunks: [] }).tokens + 2 + room;
        const built = build({ maxTokens });
        expect(tokenizer.count(built.text)).toBe(built.tokens);
        expect(built.tokens).toBeLessThanOrEqual(maxTokens);

        const seen = [...built.sources.flatMap(({ chunks }) => chunks), ...built.dropped.map(({ chunk }) => chunk)];
        expect(seen.map((chunk) => given.chunks.indexOf(chunk)).sort((a, b) => a - b)).toEqual([
          ...given.chunks.keys(),
        ]);
        for (const source of built.sources.filter(({ truncated }) => !truncated)) {
          for (const chunk of source.chunks) expect(source.text).toContain(chunk.text);
        }
        if (built.sources.length > 0 && built.dropped.some(({ reason }) => reason === "over-budget")) tight++;
      }),
      { numRuns: 200 },
    );
    expect(tight).toBeGreaterThan(20);
  },
);

const facts = (count: number) =>
  Array.from({ length: count }, (_, at) => ({ id: `doc-${at}`, text: `Fact number ${at} is here.` }));

test("a budget of exactly the full text keeps it, and one token less does not", async () => {
  const given = { chunks: facts(12), tokenizer: await resolveTokenizer("o200k_base") };
  const { tokens } = buildContext({ ...given, maxTokens: Infinity });
  expect(buildContext({ ...given, maxTokens: tokens }).sources).toHaveLength(12);
  expect(buildContext({ ...given, maxTokens: tokens - 1 }).dropped).toMatchObject([
    { index: 11, reason: "over-budget" },
  ]);
});

test("the text given to the tokenizer grows in step with the chunks", () => {
  const counted = (size: number) => {
    let characters = 0;
    const count = ({ length }: string) => {
      characters += length;
      return Math.ceil(length / 4);
    };
    buildContext({ chunks: facts(size), tokenizer: { count }, maxTokens: size * 8 });
    return characters;
  };
  expect(counted(2000) / counted(200)).toBeLessThan(15);
});

test("the context has a budget of its own, and a frame that cannot fit is an error", () => {
  const given = { chunks: facts(9), tokenizer: { count: (all: string) => all.length }, query: "Which?" };
  expect(buildPrompt({ ...given, maxTokens: 999, maxContextTokens: 110 }).sources).toHaveLength(2);
  expect(() => buildPrompt({ ...given, maxTokens: 30 })).toThrow("takes 38 tokens with no chunk, and maxTokens is 30");
});
