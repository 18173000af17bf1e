import { expect, onTestFinished, test } from "vitest";
import { type ChatReply, startChatServer } from "../../../../tooling/testing/chat-server.js";
import { resolveEmbedder } from "../index.js";

const refusal = (message: string, status = 400) => ({ status, body: { error: { message } } });
const numbered = (count: number, rest = "") => Array.from({ length: count }, (_, at) => `${at} ${rest}`);
const tokensIn = (text: string) => Math.ceil(Buffer.byteLength(text) / 3);

/** A scripted server whose vector for a text is the number that opens it, and its count of tokens. */
async function serve(refuse: (texts: string[]) => ChatReply | false) {
  const server = await startChatServer(({ body }) => {
    const texts = body.input as string[];
    const data = texts.map((text) => ({ embedding: [Number.parseInt(text, 10), tokensIn(text)] }));
    return refuse(texts) || { status: 200, body: { data } };
  });
  onTestFinished(server.close);
  const embedder = await resolveEmbedder("openai:scripted", { baseUrl: server.url, env: {} });
  async function embed(texts: string[]) {
    const vectors = await embedder.embed(texts);
    expect(vectors.map(([number]) => number)).toEqual(texts.map((_, at) => at));
    return vectors.map(([, tokens]) => tokens as number);
  }
  return { embed, requests: server.requests };
}

function likeOpenAi(texts: string[]) {
  const tokens = texts.map(tokensIn);
  if (texts.some((text) => /\p{Surrogate}/u.test(text))) return refusal("Invalid JSON.");
  if (Math.max(...tokens) > 8192) return refusal("This model's maximum context length is 8192 tokens.");
  const total = tokens.reduce((sum, count) => sum + count);
  return total > 300_000 && refusal(`Requested ${total} tokens, max 300000 tokens per request`);
}

test("a server that takes 100 texts refuses no request", async () => {
  const { embed, requests } = await serve((texts) => texts.length > 100 && refusal("at most 100 requests"));
  await embed(numbered(250));
  expect(requests).toHaveLength(3);
});

test("texts that fit alone but not together are sent whole, with no refusal", async () => {
  const { embed, requests } = await serve(likeOpenAi);
  const texts = numbered(60, "word ".repeat(4000));
  expect(await embed(texts)).toEqual(texts.map(tokensIn));
  expect(requests.flatMap(({ body }) => body.input)).toHaveLength(60);
});

test.each(["word ", "語", "😀"])("a long text of %j is cut, and its neighbours are not", async (unit) => {
  const { embed, requests } = await serve(likeOpenAi);
  const texts = numbered(20, "short").with(7, `7 ${unit.repeat(30_001)}`);
  const tokens = await embed(texts);
  expect(tokens[7]).toBeGreaterThan(6000);
  expect(tokens.toSpliced(7, 1)).toEqual(texts.toSpliced(7, 1).map(tokensIn));

  requests.length = 0;
  await embed(numbered(100));
  expect(requests).toHaveLength(1);
});

test.each([
  refusal("batch size 100 > maximum allowed batch size 32", 422),
  refusal("batch size is invalid, it should not be larger than 32"),
  refusal("Requested 9000 tokens, max 3000 tokens per request"),
  refusal("input is too large to process. increase the physical batch size", 500),
  { status: 413, body: "<html>" },
])("a smaller limit is learned from %j", async (reply) => {
  const { embed, requests } = await serve((texts) => texts.length > 32 && reply);
  await embed(numbered(100));
  requests.length = 0;
  await embed(numbered(100));
  expect(requests).toHaveLength(4);
});

test("any other refusal fails at once, and one that no cut mends fails in the server's words", async () => {
  const other = await serve(() => refusal("This is no embedding model."));
  await expect(other.embed(numbered(50))).rejects.toThrow("no embedding model");
  expect(other.requests).toHaveLength(1);

  const always = await serve(() => refusal("The input is too long."));
  await expect(always.embed(numbered(50, "word ".repeat(100)))).rejects.toThrow("The input is too long.");
  expect(always.requests.length).toBeLessThan(20);
});
