import { seededRandom } from "@x/core";
import type { Task } from "@x/evaluator";
import { memoryCache } from "@x/models";
import { describe, expect, test } from "vitest";
import {
  labelledRows,
  labelOf,
  rowAskedAbout,
  simulatedModel,
  simulatedPrompt,
} from "../../../tooling/testing/simulated.js";
import { type ImproveOptions, improve, memoryLedger } from "./index.js";

describe("repeating improve", () => {
  const options = { data: labelledRows(60), holdout: labelledRows(40, 1000), optimizer: "few-shot" };
  const needsExamples = simulatedModel("needs-examples", (_, { messages }) => messages.length > 1);

  /** A task that gives holdout rows what `answer` says, so that every search finds the same candidate. */
  const taskOf =
    (answer: (row: number, isCandidate: boolean) => string): Task =>
    async ({ render }) => {
      const request = await render();
      const row = rowAskedAbout(request) ?? 0;
      return row < 1000 ? (await needsExamples.generate(request)).text : answer(row, request.messages.length > 1);
    };

  function improver() {
    const kept = { ledger: memoryLedger(), cache: memoryCache() };
    return (given: ImproveOptions) =>
      improve({ prompts: { colour: simulatedPrompt }, model: needsExamples }, { ...kept, ...given });
  }

  async function looksOf(task: Task) {
    const improving = improver();
    const looks = [];
    for (let repeat = 0; repeat < 4; repeat++) looks.push((await improving({ ...options, task })).look);
    return looks;
  }

  test("is a look each time with a task that samples by itself", async () => {
    const random = seededRandom(1);
    const guess = (row: number) => (random() < 0.5 ? labelOf(row) : "unsure");
    expect(await looksOf(taskOf(guess))).toEqual([1, 2, 3, 4]);
    expect(await looksOf(taskOf((row, isCandidate) => (isCandidate ? guess(row) : "unsure")))).toEqual([1, 2, 3, 4]);
  });

  test("is no new look with a task that answers as before, even for a row that had failed", async () => {
    let failures = 1;
    const task = taskOf((row) => {
      if (failures-- > 0) throw new Error("Try later.");
      return labelOf(row);
    });
    expect(await looksOf(task)).toEqual([1, 1, 1, 1]);
  });

  test("counts the runs of a sampling task that were broken off", async () => {
    const improving = improver();
    const random = seededRandom(2);
    let stopping: AbortController | undefined;
    const task = taskOf((row, isCandidate) => {
      if (isCandidate) stopping?.abort(new Error("Stopped."));
      return random() < 0.5 ? labelOf(row) : "unsure";
    });
    for (let repeat = 0; repeat < 2; repeat++) {
      stopping = new AbortController();
      await expect(improving({ ...options, task, signal: stopping.signal })).rejects.toThrow();
    }
    expect((await improving({ ...options, task })).look).toBe(3);
  });
});
