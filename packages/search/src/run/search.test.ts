import { type ModelRequest, scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import * as z from "zod";
import {
  bestFirst,
  branch,
  compute,
  computeOnly,
  depthFirst,
  described,
  factor,
  fail,
  filter,
  formatTrace,
  guess,
  iterate,
  limit,
  nested,
  nofail,
  orElse,
  parallel,
  query,
  type SearchOptions,
  type Strategy,
  sample,
  search,
  sequence,
  take,
  unique,
  vote,
} from "../index.js";

const valuesOf = async <T>(strategy: () => Strategy<T>, options?: SearchOptions) =>
  (await search(strategy, options).all()).map(({ value }) => value);
const saying = (...answers: string[]) => scriptedModel(({ sample = 0 }) => answers[sample % answers.length] ?? "");
const word = query({ prompt: "A word?", name: "word" });
const oneWord = () => branch(word);
const diverged = { code: "REPLAY_DIVERGED" };

test("the first child goes on with the live generator, and a computation's result or error is remembered", async () => {
  let [starts, runs] = [0, 0];
  function* strategy() {
    starts++;
    const count = yield* compute(async () => ++runs);
    try {
      return yield* compute(() => Promise.reject(new Error(`failed ${++runs}`)));
    } catch (error) {
      return `${count} ${(error as Error).message} ${yield* branch(["a", "b", "c"])}`;
    }
  }
  expect(await valuesOf(described("", strategy))).toEqual(["1 failed 2 a", "1 failed 2 b", "1 failed 2 c"]);
  expect(starts).toBe(3);
});

test("a strategy that differs on replay is told so", async () => {
  let count = 0;
  await expect(valuesOf(() => branch([count++, 9]))).rejects.toThrow(
    /step 1 was branch over \[0,9\] and is now.*\[1,9\]/,
  );
  const used = branch([1, 2]);
  await expect(valuesOf(() => used)).rejects.toMatchObject(diverged);
  const asks = () => branch(query({ prompt: "{count}", variables: { count: count++ } }));
  await expect(valuesOf(asks, { model: saying("a"), prompting: sample({ samples: 2 }) })).rejects.toMatchObject(
    diverged,
  );
  function* changes() {
    const list = yield* compute((): number[] => []);
    list.push(yield* branch([1, 2]));
  }
  await expect(valuesOf(changes)).rejects.toThrow("changed the value");
});

test("a strategy may change its own list and the item that it chose", async () => {
  function* strategy() {
    const pool = [[1], [2]];
    const chosen = yield* branch(pool);
    pool.pop();
    chosen.push(yield* branch([3, 4]));
    return chosen.join("");
  }
  expect(await valuesOf(strategy)).toEqual(["13", "14", "23", "24"]);
});

test("endless strategies end at a limit, which is named", async () => {
  function* computes(): Strategy<never> {
    for (;;) yield* compute(() => 1);
  }
  function* branches(): Strategy<never> {
    for (;;) yield* branch([1]);
  }
  const nests = (): Strategy<unknown> => branch(nested(nests));
  const cases: [() => Strategy<unknown>, SearchOptions, string][] = [
    [computes, { maxNodes: 50 }, "maxNodes"],
    [branches, {}, "maxDepth"],
    [nests, {}, "maxNesting"],
    [oneWord, { model: saying("a"), prompting: sample({ samples: Infinity }) }, "budget"],
    [oneWord, { model: saying("a"), policy: sequence([depthFirst(), depthFirst()], { maxLength: 1 }) }, "maxLength"],
  ];
  for (const [strategy, options, name] of cases) {
    const run = search(strategy, options);
    await run.all();
    expect(run.limitsHit).toEqual([name]);
  }
  await expect(valuesOf(computes, { maxNodes: Infinity, signal: AbortSignal.timeout(1) })).rejects.toThrow(/timeout/);
});

test("an endless sequence stops when refused, and can be used again", async () => {
  function* forever() {
    for (;;) yield depthFirst();
  }
  const options = { policy: sequence(forever()), budget: { calls: 3 }, model: saying("a", "b", "c") };
  const run = search(oneWord, options);
  expect(await run.all()).toHaveLength(3);
  expect(run.limitsHit).toEqual(["budget"]);
  expect(await valuesOf(oneWord, options)).toEqual(["a", "b", "c"]);

  const starved = [limit(depthFirst(), { calls: 0 }), depthFirst()];
  expect(await valuesOf(oneWord, { ...options, policy: sequence(starved) })).toEqual([]);
  expect(await valuesOf(oneWord, { ...options, policy: sequence(starved, { stopOnRefusal: false }) })).toHaveLength(1);
});

test("a call waits for room that other calls have only reserved", async () => {
  const model = scriptedModel(async () => {
    await new Promise(setImmediate);
    return { text: "a", usage: { inputTokens: 1, outputTokens: 1 } };
  });
  const prompting = sample({ samples: 4, batch: 4, settings: { maxTokens: 500 } });
  expect(await valuesOf(oneWord, { model, prompting, budget: { tokens: 1000 } })).toHaveLength(4);
});

test("transformers filter, deduplicate, vote and take, on spaces and on policies", async () => {
  const options = { model: saying("a", "b", "b", "c", "c", "c"), prompting: sample({ samples: 6 }) };
  expect(await valuesOf(() => branch(vote(word)), options)).toEqual(["c", "b", "a"]);
  expect(await valuesOf(() => branch(filter(word, async (text) => text < "c")), options)).toEqual(["a", "b", "b"]);
  const run = search(oneWord, { ...options, policy: take(unique(depthFirst()), 2) });
  expect((await run.all()).map(({ value }) => value)).toEqual(["a", "b"]);
  expect(run.spent.calls).toBe(2);
  const sets = () => branch([new Set([1, 2]), new Set([2, 1]), new Set([3])]);
  expect(await valuesOf(sets, { policy: unique(depthFirst()) })).toHaveLength(2);
});

test("orElse tries the other only after nothing, and a default is marked through nesting", async () => {
  const digit = query({ prompt: "A digit?", answer: z.int() });
  const prompting = (first: string) => orElse(sample({ model: saying(first) }), sample({ model: saying("7") }));
  expect(await valuesOf(() => branch(digit), { prompting: prompting("3") })).toEqual([3]);
  expect(await valuesOf(() => branch(digit), { prompting: prompting("three") })).toEqual([7]);
  const strategy = () => branch(nested(() => branch(nofail(digit, 0))));
  expect(await search(strategy, { model: saying("x") }).all()).toMatchObject([{ value: 0, isDefault: true }]);
  expect(await search(strategy, { model: saying("0") }).all()).toMatchObject([{ value: 0, isDefault: false }]);
});

test("a nested strategy has the named policy, else its own, else the ambient one", async () => {
  const inner = () => branch([1, 2, 3]);
  const own = () => branch(nested(inner, { name: "inner", policy: take(depthFirst(), 1) }));
  expect(await valuesOf(own)).toEqual([1]);
  expect(await valuesOf(own, { policies: { inner: depthFirst() } })).toEqual([1, 2, 3]);
  const policy = filter(depthFirst(), (found) => found !== 2);
  expect(await valuesOf(() => branch(vote(nested(inner), () => 0)), { policy })).toEqual([1]);
  function* tens() {
    return 10 * (yield* branch(nested(inner)));
  }
  expect(await valuesOf(tens, { policy })).toEqual([10, 30]);
  expect(await valuesOf(() => compute(() => 5), { policy: computeOnly() })).toEqual([5]);
  await expect(valuesOf(inner, { policy: computeOnly() })).rejects.toThrow("branches");
});

test("iterate feeds its state back, passes over rounds without a value, and ends on failure", async () => {
  const odd = iterate(0, function* (state) {
    if (state === 5) return yield* fail();
    return { state: state + 1, value: state % 2 ? state : undefined };
  });
  expect(await valuesOf(() => branch(odd))).toEqual([1, 3]);
});

test("a prompting policy chooses the model, settings and examples of a named query", async () => {
  const model = saying("chat");
  const examples = [{ input: { word: "dog" }, output: "chien" }];
  const prompt = { system: "Translate.", template: "<{word}>", settings: { maxTokens: 5 } };
  const policies = { french: sample({ model, settings: { temperature: 1 }, examples: () => examples }) };
  await valuesOf(() => branch(query({ prompt, variables: { word: "{cat}" }, name: "french" })), { policies });
  expect(model.requests[0]?.messages.map(({ content }) => content)).toEqual([
    "Translate.",
    "<dog>",
    "chien",
    "<{cat}>",
  ]);
  expect(model.requests[0]?.settings).toEqual({ maxTokens: 5, temperature: 1 });
});

test("guess sends the nearest description and the named values, and reads JSON as models write it", async () => {
  const model = saying('Sure!\n```json\n{"answer": 4}\n```', "5", '{"answer": "six"}', 'It is {"answer": 7}.');
  const inner = described("Counts legs.", (animal: string) => guess(z.int().describe("legs"), { using: { animal } }));
  const outer = described("Runs a zoo.", () => inner("cat"));
  expect(await valuesOf(outer, { model, prompting: sample({ samples: 4 }) })).toEqual([4, 5, 7]);
  const [{ messages, outputSchema }] = model.requests as [ModelRequest];
  expect(messages[0]?.content).toMatch(/Counts legs\..*legs.*"animal": ?"cat"/s);
  expect(messages[0]?.content).not.toContain("zoo");
  expect(outputSchema).toMatchObject({ type: "object", properties: { answer: { type: "integer" } } });
});

function* pair() {
  const first = yield* branch(word);
  if (first === "a") return yield* fail("too early");
  return first + (yield* branch(word));
}

test.each([depthFirst(), parallel(), bestFirst()])(
  "a saved trace replays with no model under $name",
  async (policy) => {
    const options = { policy, prompting: sample({ samples: 3 }), budget: { calls: 7 }, trace: true };
    const run = search(pair, { ...options, model: saying("a", "b", "c", "d\u001b") });
    const solutions = await run.all();
    const replay = JSON.parse(JSON.stringify(run.trace()));
    const again = search(pair, { ...options, replay });
    expect(solutions.length).toBeGreaterThan(2);
    expect(await again.all()).toEqual(solutions);
    expect(again.trace()).toEqual(replay);
    await expect(valuesOf(() => branch(query({ prompt: "Other" })), { replay })).rejects.toMatchObject(diverged);
  },
);

test("a trace prints as a tree", async () => {
  const run = search(pair, {
    model: saying("a", "b", "c"),
    prompting: sample({ samples: 2 }),
    budget: { calls: 3 },
    trace: true,
  });
  await run.all();
  expect(formatTrace(run.trace()).split("\n")).toEqual([
    "? word [calls: 2]",
    '  "a" → ✗ too early',
    '  "b" → ? word [calls: 1]',
    '    "c" → ✓ "bc"',
    "solutions: 1, calls: 3, tokens: 0, limits hit: budget",
  ]);
});

test("mistakes are refused in words", async () => {
  function* noStar() {
    yield branch([1]);
  }
  const mistakes: [() => unknown, string][] = [
    [() => valuesOf(noStar as never), "with the star"],
    [() => valuesOf(async function* () {} as never), "not async"],
    [() => valuesOf(branch([1]) as never), "function that returns a generator"],
    [() => valuesOf(() => branch(3 as never)), "must be a space"],
    [() => valuesOf(() => factor(Number.NaN)), "from 0 to 1"],
    [() => valuesOf(oneWord), "has none"],
    [() => valuesOf(oneWord, { policy: depthFirst as never }), "search policy"],
    [() => valuesOf(oneWord, { policies: { word: depthFirst() } }), "prompting policy"],
    [() => valuesOf(oneWord, { budget: 5 as never }), "must be an object"],
    [() => valuesOf(oneWord, { replay: { format: 2 } as never }), "not a search trace"],
    [() => valuesOf(() => branch(query({ prompt: { stored: "a" } })), { model: saying("") }), "whetstone.search"],
    [() => limit(word, { call: 1 } as never), "calls, tokens and cost"],
    [() => guess(Number as never), "schema of zod"],
    [() => valuesOf(() => branch(query({ prompt: "?", answer: { type: "string" } as never }))), "schema of zod"],
    [() => take([1] as never, 1), "a space or a policy"],
    [() => nofail([] as never, 1), "a space or a policy"],
    [() => sample({ model: "openai:name" as never }), "not its name"],
    [() => sample({ samples: Infinity, batch: Infinity }), "at most 1000"],
    [() => parallel({ concurrency: 0 }), "1 or more"],
    [() => search(oneWord).trace(), "trace: true"],
  ];
  for (const [mistake, words] of mistakes) await expect((async () => mistake())()).rejects.toThrow(words);
});

test.each([
  ["length", "", "reply cut-off"],
  ["refusal", "I cannot help.", "reply refused"],
  ["content-filter", "Half a", "reply filtered"],
] as const)("a reply that ends by %s is no candidate, in a replay too", async (finishReason, text, cause) => {
  const model = scriptedModel(({ sample }) => (sample ? "word" : { text, finishReason }));
  const prompting = sample({ samples: 2 });
  const run = search(oneWord, { model, prompting, trace: true });
  expect((await run.all()).map(({ value }) => value)).toEqual(["word"]);
  expect(run.limitsHit).toEqual([cause]);
  expect(await valuesOf(oneWord, { prompting, replay: run.trace() })).toEqual(["word"]);
});
