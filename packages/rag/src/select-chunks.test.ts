import fc from "fast-check";
import { expect, test } from "vitest";
import { buildContext, selectChunks } from "./index.js";

const given = { tokenizer: { count: (text: string) => text.length }, maxTokens: Infinity };
const prose =
  "The harbour opens at dawn and closes when the last ferry has left, except on holidays, when the keeper stays " +
  "until the fishing boats are back and every lamp along the northern pier has been checked for the night. Fee: 40.";

test("each dropped chunk has its reason", () => {
  const texts = ["first one", " ", "First  one!", "far too long to fit in the room", "next", "more", "weak"];
  const chunks = texts.map((text, at) => ({ text, score: 6 - at }));
  const selection = selectChunks({ ...given, chunks, maxTokens: 20, maxChunks: 2, minScore: 1 });
  expect(selection).toMatchObject({ chunks: [chunks[0], chunks[4]], tokens: 13 });
  expect(selection.dropped.map(({ reason }) => reason)).toEqual([
    "empty",
    "duplicate",
    "over-budget",
    "max-chunks",
    "low-score",
  ]);
  expect(selection.dropped[1]).toEqual({ index: 2, chunk: chunks[2], reason: "duplicate", duplicateOf: 0 });
  expect(selectChunks({ ...given, chunks, maxTokens: 20, overflow: "stop" }).chunks).toEqual([chunks[0]]);
});

test("a near copy goes, unless a figure differs or the original did not fit", () => {
  const kept = (chunks: string[], more = {}) => selectChunks({ ...given, chunks, ...more }).chunks;
  const reworded = prose.replace("harbour", "port");
  expect(kept([prose, reworded])).toEqual([prose]);
  expect(kept([prose, reworded], { duplicateThreshold: false })).toHaveLength(2);
  expect(kept([prose, prose.replace("40", "45")])).toHaveLength(2);
  expect(kept([prose, reworded], { maxTokens: reworded.length })).toEqual([reworded]);
  const chinese = "港口在黎明时开放，最后一班渡轮离开后关闭，节假日看守人会等到渔船全部返回为止";
  expect(kept([chinese, `${chinese}吧`])).toHaveLength(1);
});

test.each([
  ["best-first", "abcde"],
  ["best-last", "edcba"],
  ["edges", "acedb"],
  ["given", "cadbe"],
] as const)("the order %s", (order, expected) => {
  const chunks = [..."cadbe"].map((text) => ({ text, score: -text.charCodeAt(0) }));
  expect(
    selectChunks({ ...given, chunks, order })
      .chunks.map(({ text }) => text)
      .join(""),
  ).toBe(expected);
});

test("diversity prefers a new subject, by embeddings where there are some", () => {
  const chunks = ["cats chase mice", "mice chase cats", "tax law", "zinc"].map((text, at) => ({ text, score: 9 - at }));
  const second = (list: typeof chunks, diversity: number) =>
    selectChunks({ ...given, chunks: list, diversity }).chunks[1]?.text;
  expect([second(chunks, 0), second(chunks, 0.5)]).toEqual(["mice chase cats", "tax law"]);
  const embedded = chunks.map((chunk, at) => ({ ...chunk, embedding: at === 3 ? [0, 2] : [3, 0] }));
  expect(second(embedded, 0.5)).toBe("zinc");
});

test("windows of one source in any order become its text, for the price of that text", () => {
  const whole = buildContext({ ...given, chunks: [{ id: "guide", text: prose }] });
  const windows = [0, 30, 60, 90, 120, 150, 180].map((start) => ({
    id: "guide",
    text: prose.slice(start, start + 70),
  }));
  fc.assert(
    fc.property(fc.shuffledSubarray(windows, { minLength: windows.length }), (chunks) => {
      expect(buildContext({ ...given, chunks }).text).toBe(whole.text);
    }),
  );
  expect(buildContext({ ...given, chunks: windows, maxTokens: whole.tokens }).text).toBe(whole.text);
});

test("windows stay apart across sources, or when asked", () => {
  const chunks = (id: string) => [
    { id: "a", text: prose.slice(0, 90) },
    { id, text: prose.slice(50) },
  ];
  expect(buildContext({ ...given, chunks: chunks("b") }).sources).toHaveLength(2);
  expect(buildContext({ ...given, chunks: chunks("a"), mergeOverlaps: false }).sources).toHaveLength(2);
});

test("truncation ends at a sentence, else a word, and never inside a character", () => {
  const cut = (text: string, maxTokens: number) =>
    buildContext({
      ...given,
      chunks: [text],
      maxTokens,
      overflow: "truncate",
      header: "",
      footer: "",
      citations: false,
    });
  expect(cut("It rained all day. Then it cleared up again.", 30)).toMatchObject({
    text: "It rained all day. …",
    sources: [{ truncated: true }],
  });
  expect(cut(prose, 22).text).toBe("The harbour opens at …");
  expect(cut("👩‍👩‍👧".repeat(9), 22).text).toBe("👩‍👩‍👧👩‍👩‍👧 …");
});
