import { expect, test } from "vitest";
import { buildContext, buildFromTemplate, buildPrompt } from "./index.js";

const given = { tokenizer: { count: (text: string) => text.length }, maxTokens: 1000 };
const chunks = [
  { text: "Liability is capped.", source: "terms.pdf", score: 0.2 },
  { text: "Delivery is in May.", source: "order.pdf", score: 0.9 },
];

test("a full prompt is the instruction, the cited context and the query", () => {
  const { text, messages, sources } = buildPrompt({ ...given, chunks, system: "Be brief.", query: "When?" });
  const user =
    "<context>\n[Source 1: order.pdf]\nDelivery is in May.\n\n[Source 2: terms.pdf]\nLiability is capped.\n</context>\n\nQuestion: When?";
  expect(text).toBe(`Be brief.\n\n${user}`);
  expect(messages).toEqual([
    { role: "system", content: "Be brief." },
    { role: "user", content: user },
  ]);
  expect(sources[0]?.chunks[0]).toBe(chunks[1]);
});

test("the layout can be set", () => {
  const layout = { header: "Notes:", footer: "", separator: " | ", citations: false, sortByScore: false };
  expect(buildContext({ ...given, chunks, ...layout }).text).toBe("Notes:\nLiability is capped. | Delivery is in May.");
});

test.each([
  { template: '{context}|{query}|{user.name}|{"a":1}' },
  { template: '{{context}}|{{ query }}|{{user.name}}|{"a":1}' },
  { template: '$DOCS|{query}|{user.name}|{"a":1}', placeholder: "$DOCS" },
])("no value is expanded in $template", (template) => {
  const value = "{query} {{context}} {context} $& $DOCS";
  const bare = { header: "", footer: "", citations: false };
  const values = { chunks: [value], query: value, variables: { user: { name: value } } };
  expect(buildFromTemplate({ ...given, ...bare, ...template, ...values }).text).toBe(
    `${value}|${value}|${value}|{"a":1}`,
  );
});

test("LangChain's and LlamaIndex's shapes are read, and LangChain's distances do not rank", () => {
  const ids = (list: Parameters<typeof buildContext>[0]["chunks"]) =>
    buildContext({ ...given, chunks: list }).sources.map(({ id }) => id);
  const page = (source: string) => ({ pageContent: `About ${source}`, metadata: { source }, id: "uuid" });
  expect(ids([[page("near"), 0.1], [page("far"), 0.9], page("plain"), "Bare"])).toEqual([
    "near",
    "far",
    "plain",
    undefined,
  ]);
  const named = { id_: "1", text: "One", metadata: { file_name: "a.md" } };
  const child = { id_: "2", text: "Two", relationships: { SOURCE: { nodeId: "parent" } } };
  expect(
    ids([
      { node: named, score: 0.1 },
      { node: child, score: 0.8 },
    ]),
  ).toEqual(["parent", "a.md"]);
});

test.each([
  [{ tokenizer: undefined }, "resolveTokenizer"],
  [{ tokenizer: { count: async () => 1 } }, "not a promise"],
  [{ maxTokens: Number.NaN }, "maxTokens must be"],
  [{ max_tokens: 5 }, 'no option "max_tokens"'],
  [{ order: "random" }, "one of best-first"],
  [{ chunks: Promise.resolve([]) }, "Await"],
  [{ chunks: ["a", null] }, "chunks[1].text"],
  [{ chunks: [{ text: "a", score: 1 }, "b"] }, "chunks[1].score"],
  [{ chunks: [{ text: "a", embedding: [1] }, "b"], diversity: 0.5 }, "chunks[1].embedding"],
  [{ chunks: Array(100_001).fill("a") }, "More than 100000 chunks"],
  [{ footer: '"' }, "too short"],
  [{ template: "{query}" }, "no {context}"],
  [{ template: "{context}" }, "no {query}"],
  [{ template: "{context}{query}{tone}" }, 'No value was given for "tone"'],
])("bad input %# is refused with its cause", (bad, words) => {
  const build = () =>
    buildFromTemplate({ ...given, chunks, template: "{context}{query}", query: "", ...(bad as object) });
  expect(build).toThrow(expect.objectContaining({ name: "WhetstoneError", message: expect.stringContaining(words) }));
});
