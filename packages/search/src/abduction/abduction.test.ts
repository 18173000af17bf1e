import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import * as z from "zod";
import { abductAndSaturate, abduction, guess, search } from "../index.js";
import type { AbductionStep, SaturationOptions } from "./abduct-and-saturate.js";
import type { AbductionOptions } from "./abduction.js";

/** A fact needs all of its list. One with no list is false. */
async function attempt(
  needs: Record<string, string[]>,
  options: SaturationOptions = {},
  more: Partial<AbductionOptions<string, string, string[]>> = {},
) {
  const steps: AbductionStep[] = [];
  const strategy = () =>
    abduction<string, string, string[]>({
      goal: "goal",
      async prove(fact, proved) {
        const missing = needs[fact]?.filter((need) => !proved.has(need));
        if (!missing) return { status: "disproved" };
        if (missing.length > 0) return { status: "open", feedback: missing };
        return { status: "proved", proof: `${fact}(${needs[fact]?.map((need) => proved.get(need))})` };
      },
      suggest: (missing) => missing,
      policy: abductAndSaturate({ ...options, onStep: (step) => steps.push(step) }),
      ...more,
    });
  const run = search(strategy, { model: scriptedModel(() => '["goal"]'), budget: { calls: 2 } });
  return { proof: (await run.first())?.value, steps, limits: run.limitsHit };
}

const chain = { goal: ["a"], a: ["b"], b: ["c"], c: [] };

test("a proof climbs back to the goal by saturation", async () => {
  const { proof, steps } = await attempt(chain);
  expect(proof).toBe("goal(a(b(c())))");
  expect(steps.map(({ target }) => target)).toEqual(["goal", "a", "b"]);
  expect(await attempt({})).toEqual({ proof: undefined, steps: [], limits: [] });
});

test("facts fall into four disjoint sets, and equivalent ones count as one", async () => {
  const { steps } = await attempt(
    { goal: ["true", "TRUE", "false", "implied", "open"], true: [], open: ["goal"] },
    { maxRollouts: 1 },
    {
      equivalent: (fact, known) => known.find((other) => other === fact.toLowerCase()),
      redundant: (fact, proved) => (fact === "implied" || fact === "goal") && proved.includes("true"),
    },
  );
  expect(steps[0]).toMatchObject({
    proved: ["true"],
    disproved: ["false"],
    redundant: ["implied"],
    candidates: ["goal", "open"],
  });
});

test("the next target is the least visited for how often it was proposed, or what the given score prefers", async () => {
  const needs = { goal: ["a", "a", "a", "b"], a: ["a"], b: ["b"] };
  const targets = async (score?: SaturationOptions["score"]) =>
    (
      await attempt(
        needs,
        { maxRollouts: 5, maxRolloutDepth: 2, score },
        { suggest: (missing) => (missing.length > 1 ? missing : []) },
      )
    ).steps
      .flatMap(({ depth, target }) => (depth === 1 ? [target] : []))
      .join("");
  expect(await targets()).toBe("ababa");
  expect(await targets(({ proposed }) => -proposed)).toBe("bbbbb");
  expect(await targets(({ proposed }) => proposed)).toBe("aaaaa");
});

test.each([
  ["maxRolloutDepth", 2],
  ["maxRollouts", 0],
  ["maxSuggestions", 0],
  ["maxReattempts", 0],
  ["maxPropagations", 1],
])("%s cuts the search short, and is named", async (name, most) => {
  const { proof, limits } = await attempt(chain, { maxRollouts: 1, [name]: most });
  expect(proof).toBeUndefined();
  expect(limits).toContain(name);
});

test("it ends as soon as the budget refuses a suggestion", async () => {
  const { steps, limits } = await attempt(
    chain,
    {},
    { suggest: (missing) => guess(z.array(z.string()), { using: { missing } }) },
  );
  expect(steps).toHaveLength(3);
  expect(limits).toEqual(["budget"]);
});
