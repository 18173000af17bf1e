import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { type ModelRequest, scriptedModel } from "@x/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  bestFirst,
  branch,
  compute,
  depthFirst,
  factor,
  fail,
  limit,
  nested,
  orElse,
  parallel,
  query,
  type SearchPolicy,
  type Strategy,
  sample,
  search,
  sequence,
  take,
  value,
} from "../index.js";

interface Tree {
  kind: "factor" | "value";
  weight: number;
  good: boolean;
  delay: number;
  children?: Tree[];
}

function trees(depth: number): fc.Arbitrary<Tree> {
  return fc.record({
    kind: fc.constantFrom("factor", "factor", "value"),
    // Products of these and of the prior are equal or far apart, so rounding decides no order.
    weight: fc.constantFrom(1, 0.5, 0),
    good: fc.boolean(),
    delay: fc.nat(6),
    children:
      depth === 0
        ? fc.constant(undefined)
        : fc.option(fc.array(trees(depth - 1), { maxLength: 4 }), { nil: undefined }),
  });
}

const turns = async (count: number) => {
  for (let turn = 0; turn < count * 5; turn++) await undefined;
};

function* walk(tree: Tree, onVisit: (path: string) => void = () => {}): Strategy<string> {
  let path = "";
  for (let node = tree; ; ) {
    yield* compute(() => {
      onVisit(path);
      return turns(node.delay);
    });
    yield* (node.kind === "factor" ? factor : value)(node.weight);
    if (!node.children) return node.good ? path : yield* fail();
    const index = yield* branch([...node.children.keys()]);
    node = node.children[index] as Tree;
    path += index;
  }
}

function reference(tree: Tree, depth = Infinity, width = Infinity, path = ""): string[] {
  if (!tree.children) return tree.good ? [path] : [];
  if (depth === 0) return [];
  return tree.children.slice(0, width).flatMap((child, at) => reference(child, depth - 1, width, path + at));
}

const valuesOf = async <T>(strategy: () => Strategy<T>, policy: SearchPolicy) =>
  (await search(strategy, { policy }).all()).map((solution) => solution.value);

test("depth-first order equals plain recursion, with and without limits", () =>
  fc.assert(
    fc.asyncProperty(trees(4), fc.nat(5), fc.nat(5), async (tree, maxDepth, maxBranching) => {
      expect(await valuesOf(() => walk(tree), depthFirst())).toEqual(reference(tree));
      const policy = depthFirst({ maxDepth, maxBranching });
      expect(await valuesOf(() => walk(tree), policy)).toEqual(reference(tree, maxDepth, maxBranching));
    }),
  ));

test("parallel search finds the same set, and computes each node once", () =>
  fc.assert(
    fc.asyncProperty(trees(4), fc.integer({ min: 1, max: 9 }), fc.nat(5), async (tree, concurrency, maxDepth) => {
      const visits: string[] = [];
      const found = await valuesOf(() => walk(tree, (path) => visits.push(path)), parallel({ concurrency, maxDepth }));
      expect(found.sort()).toEqual(reference(tree, maxDepth).sort());
      expect(new Set(visits).size).toBe(visits.length);
    }),
  ));

test("parallel search reaches its concurrency and never passes it", async () => {
  let [running, peak] = [0, 0];
  function* slow() {
    yield* branch([1, 2, 3]);
    yield* branch([1, 2, 3]);
    yield* compute(async () => {
      peak = Math.max(peak, ++running);
      await new Promise(setImmediate);
      running--;
    });
  }
  await valuesOf(slow, parallel({ concurrency: 4 }));
  expect(peak).toBe(4);
});

test("best-first expands by confidence times prior, the oldest first among equals", () =>
  fc.assert(
    fc.asyncProperty(trees(4), fc.boolean(), async (tree, decays) => {
      const prior = (depth: number, children: number) => (decays ? 0.7 ** (children + 5 * depth) : 1);
      const wanted: string[] = [];
      const open: { children: Tree[]; path: string; confidence: number; drawn: number }[] = [];
      function visit({ kind, weight, children }: Tree, path: string, above: number) {
        wanted.push(path);
        if (children) open.push({ children, path, confidence: kind === "value" ? weight : above * weight, drawn: 0 });
      }
      visit(tree, "", 1);
      const priority = ({ confidence, path, drawn }: (typeof open)[number]) => confidence * prior(path.length, drawn);
      for (;;) {
        const [best] = open
          .filter((node) => node.drawn < node.children.length)
          .sort((a, b) => priority(b) - priority(a));
        if (!best) break;
        visit(best.children[best.drawn] as Tree, best.path + best.drawn++, best.confidence);
      }
      const visits: string[] = [];
      await valuesOf(() => walk(tree, (path) => visits.push(path)), bestFirst({ prior }));
      expect(visits).toEqual(wanted);
    }),
  ));

/** A policy, with the most calls that its own limits allow. */
const { policy: policies } = fc.letrec<{ policy: { policy: SearchPolicy; most: number } }>((tie) => ({
  policy: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(depthFirst(), bestFirst(), parallel(), parallel({ concurrency: 2 })).map((policy) => ({
      policy,
      most: Infinity,
    })),
    fc
      .tuple(tie("policy"), fc.nat(8))
      .map(([{ policy, most }, calls]) => ({ policy: limit(policy, { calls }), most: Math.min(most, calls) })),
    fc.tuple(tie("policy"), fc.nat(3)).map(([{ policy, most }, count]) => ({ policy: take(policy, count), most })),
    fc.tuple(tie("policy"), tie("policy"), fc.boolean()).map(([a, b, both]) => ({
      policy: both ? sequence([a.policy, b.policy]) : orElse(a.policy, b.policy),
      most: a.most + b.most,
    })),
  ),
}));

function* asking(inner: SearchPolicy | undefined, levels = 2): Strategy<string> {
  const topic = yield* branch(["a", "b"]);
  const answer = yield* branch(query({ prompt: "{topic}", variables: { topic } }));
  return levels === 0 ? answer : yield* branch(nested(() => asking(inner, levels - 1), { policy: inner }));
}

const prompting = sample({ samples: 3, batch: 2, settings: { maxTokens: 20 } });

test("no nesting of policies overspends calls, tokens or money", () =>
  fc.assert(
    fc.asyncProperty(
      policies,
      fc.option(policies, { nil: undefined }),
      fc.record({ calls: fc.nat(25), tokens: fc.nat(900), cost: fc.nat(900) }, { requiredKeys: ["calls"] }),
      async (outer, inner, budget) => {
        const scripted = scriptedModel(async ({ sample = 0 }: ModelRequest) => {
          await turns(sample % 4);
          return { text: "yes", usage: { inputTokens: 30, outputTokens: 20 } };
        });
        const model = { ...scripted, price: { input: 1e6, output: 1e6 } };
        const run = search(() => asking(inner?.policy), { policy: outer.policy, prompting, model, budget });
        await run.all();
        const calls = scripted.requests.length;
        expect(calls).toBeLessThanOrEqual(Math.min(budget.calls, outer.most));
        expect(calls * 50).toBeLessThanOrEqual(Math.min(budget.tokens ?? Infinity, budget.cost ?? Infinity));
        expect(run.spent.tokens).toBe(calls * 50);
      },
    ),
  ));

test("after a break, an abort or a model's error no call is left running, and none starts", async () => {
  let cancelled = 0;
  await fc.assert(
    fc.asyncProperty(
      policies,
      fc.option(policies, { nil: undefined }),
      fc.constantFrom("break", "abort", "error"),
      fc.nat(10),
      async (outer, inner, ending, after) => {
        const controller = new AbortController();
        const reason = new Error("enough");
        let running = 0;
        const model = scriptedModel(async (_, { signal }) => {
          const place = model.requests.length - 1;
          running++;
          try {
            for (let wait = 0; wait <= place % 3; wait++) await new Promise(setImmediate);
            if (place === after && ending === "abort") controller.abort(reason);
            if (place === after && ending === "error") throw reason;
            if (signal?.aborted) cancelled++;
            signal?.throwIfAborted();
            return "yes";
          } finally {
            running--;
          }
        });
        const options = { policy: outer.policy, prompting, model, signal: controller.signal, budget: { calls: 30 } };
        let thrown: unknown;
        try {
          for await (const _ of search(() => asking(inner?.policy, 1), options)) if (ending === "break") break;
        } catch (error) {
          thrown = error;
        }
        const calls = model.requests.length;
        expect(running).toBe(0);
        if (thrown || controller.signal.aborted) expect(thrown).toBe(reason);
        await new Promise(setImmediate);
        expect(model.requests).toHaveLength(calls);
      },
    ),
    { numRuns: 200 },
  );
  expect(cancelled).toBeGreaterThan(50);
});

const three = [depthFirst(), parallel(), bestFirst()];

test.each(three)("$name overflows no stack at depth 1,000, inlined or nested", async (policy) => {
  function* inlined(depth: number): Strategy<number> {
    return depth === 0 ? 0 : (yield* branch(depth === 1 ? [1, 2] : [1])) + (yield* inlined(depth - 1));
  }
  function* within(depth: number): Strategy<number> {
    if (depth === 0) return Number(yield* branch(query({ prompt: "Zero?" })));
    return (
      1 +
      (yield* branch(
        limit(
          nested(() => within(depth - 1)),
          { calls: 1 },
        ),
      ))
    );
  }
  expect((await valuesOf(() => inlined(1000), policy)).sort()).toEqual([1000, 1001]);
  expect((await search(() => within(1000), { policy, model: scriptedModel(() => "0") }).first())?.value).toBe(1000);

  const controller = new AbortController();
  const model = scriptedModel((_, { signal }) => {
    controller.abort(new Error("enough"));
    expect(signal?.aborted).toBe(true);
    return "0";
  });
  await expect(search(() => within(1000), { policy, model, signal: controller.signal }).all()).rejects.toThrow(
    "enough",
  );
});

test.each(three.slice(0, 2))("$name lets go of what it has searched, over 100,000 nodes", async (policy) => {
  setFlagsFromString("--expose-gc");
  const computed: WeakRef<object>[] = [];
  function* tree() {
    for (let depth = 0; depth < 3; depth++) {
      yield* compute(() => computed[computed.push(new WeakRef({})) - 1]?.deref());
      yield* branch(Array.from({ length: 47 }).fill(0));
    }
  }
  const run = search(tree, { policy });
  for await (const _ of run) {
    if (run.nodes < 100_000) continue;
    await new Promise(setImmediate);
    runInNewContext("gc")();
    const held = computed.filter((reference) => reference.deref()).length;
    expect(held).toBeGreaterThan(0);
    expect(held).toBeLessThan(30);
    break;
  }
  expect(computed.length).toBeGreaterThan(2000);
});

test("by default, best-first reaches the bottom of a wide tree long before it has seen its levels", async () => {
  const level = (depth: number): Tree => ({
    kind: "factor",
    weight: 1,
    good: true,
    delay: 0,
    ...(depth < 4 && { children: Array.from({ length: 5 }, () => level(depth + 1)) }),
  });
  const visits: string[] = [];
  await valuesOf(() => walk(level(0), (path) => visits.push(path)), bestFirst());
  expect(visits.slice(0, 5)).toEqual(["", "0", "00", "000", "0000"]);
});
