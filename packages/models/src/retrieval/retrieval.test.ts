import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { startChatServer } from "../../../../tooling/testing/chat-server.js";
import { embeddingRetriever, lexicalRetriever, resolveEmbedder, retrieverLookup } from "../index.js";
import { highest } from "./highest.js";

test("highest agrees with a stable sort", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -3, max: 3 }), { size: "medium" }), fc.nat(12), (scores, count) => {
      const sorted = [...scores.entries()].sort((a, b) => b[1] - a[1]).map(([at]) => at);
      expect(highest(Float64Array.from(scores), count)).toEqual(sorted.slice(0, count));
    }),
  );
});

test.each([
  ["MY REFUND?", ["my card", "my pin", "a refund"]],
  ["card", ["hello", "a long text that names a card once", "card lost"]],
  ["café", ["tea", "caf", "CAFE"]],
  ["信用卡丢了", ["今天天气很好", "信息有用", "我的信用卡被偷了"]],
  ["البِطَاقَة", ["أين طلبي", "نسيت كلمة المرور", "أريد بطاقة جديدة"]],
  ["カード", ["こんにちは", "ドア", "ｶｰﾄﾞをなくした"]],
  ["किताब", ["काम", "कब", "मेरी किताब"]],
])("lexical finds %s", async (query, texts) => {
  expect(await (await lexicalRetriever().index(texts))(query, 1)).toEqual([2]);
});

test("lexical fills up with unrelated texts, in order", async () => {
  const nearest = await lexicalRetriever().index(["a", "", "b", "b"]);
  expect(await nearest("b", 3)).toEqual([2, 3, 0]);
  expect(await nearest("", 9)).toEqual([0, 1, 2, 3]);
  expect(await (await lexicalRetriever().index([]))("a", 2)).toEqual([]);
});

test("embeddings rank by angle, and each text is embedded once", async () => {
  const embed = vi.fn(async (texts: readonly string[]) => texts.map((text) => Float32Array.from(JSON.parse(text))));
  const retriever = embeddingRetriever({ id: "scripted:e", embed });
  const texts = ["[9,9]", "[1,0]", "[0,0]", "[-1,0]", "[1,0]"];
  await retriever.index(texts);
  const nearest = await retriever.index(texts);
  expect([retriever.id, await nearest("[1,0]", 5)]).toEqual(["embedding:scripted:e", [1, 4, 0, 2, 3]]);
  expect(embed.mock.calls.flatMap(([asked]) => asked)).toHaveLength(4);
  await expect(nearest("[1,2,3]", 1)).rejects.toMatchObject({ code: "MODEL_FAILED" });
});

test("a hosted embedder batches and retries, and keeps the order", async () => {
  const server = await startChatServer(({ body }) => {
    if (server.requests.length === 1) return { status: 503 };
    return { status: 200, body: { data: (body.input as string[]).map((text) => ({ embedding: [Number(text)] })) } };
  });
  onTestFinished(server.close);
  const embedder = await resolveEmbedder("openai:e", {
    baseUrl: server.url,
    env: {},
    batchSize: 2,
    sleep: async () => {},
  });
  expect((await embedder.embed(["1", "2", "3", "4", "5"])).map(([value]) => value)).toEqual([1, 2, 3, 4, 5]);
  expect(server.requests.map(({ path }) => path)).toEqual(Array(4).fill("/v1/embeddings"));
});

test("an AI SDK embedder that drops a vector fails", async () => {
  const doEmbed = async () => ({ embeddings: [[1]] });
  const embedder = await resolveEmbedder({ specificationVersion: "v2", provider: "scripted", modelId: "e", doEmbed });
  await expect(embedder.embed(["a", "b"])).rejects.toThrow("scripted:e failed: it sent 1 vectors for 2 texts.");
});

test("the lookup makes each retriever once, under the id that was asked for", async () => {
  const lookup = retrieverLookup({ baseUrl: "http://127.0.0.1/v1", env: {} });
  for (const id of ["lexical", "embedding:openai:org/e:v1"]) {
    expect((await lookup(id)).id).toBe(id);
    expect(await lookup(id)).toBe(await lookup(id));
  }
  await expect(lookup("bm25")).rejects.toThrow("The valid forms are lexical");
  await expect(lookup("embedding:anthropic:e")).rejects.toThrow("does not name an embedder");
});
