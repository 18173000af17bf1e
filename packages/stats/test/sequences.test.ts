import { readFileSync } from "node:fs";
import { seededRandom } from "@x/core";
import { mean } from "simple-statistics";
import { expect, test } from "vitest";
import {
  liftSequence,
  meanSequence,
  observeScore,
  observeValue,
  sequenceInterval,
  sequenceSide,
} from "../src/index.js";

type Look = [count: number, above: number, below: number, lower: number, upper: number];
const cases: { against: number; alpha: number; values: number[]; looks: Look[] }[] = JSON.parse(
  readFileSync(new URL("fixtures/sequences.json", import.meta.url), "utf8"),
);

test.each(cases)("capital and interval match confseq, against $against", ({ against, alpha, values, looks }) => {
  for (const [count, above, below, lower, upper] of looks) {
    const sequence = meanSequence({ against });
    for (const value of values.slice(0, count)) observeValue(sequence, value);
    expect(mean(sequence.above) / above).toBeCloseTo(1, 9);
    expect(mean(sequence.below) / below).toBeCloseTo(1, 9);
    // The reference searches a grid of 4,000 steps.
    expect(sequenceInterval(sequence, alpha)).toEqual([expect.closeTo(lower, 3), expect.closeTo(upper, 3)]);
  }
});

test.each([0.5, 0.1, 0.9])(
  "a lift is proven, and its true size seldom refuted at any look, at a share of %d",
  (share) => {
    const random = seededRandom(share);
    const missed = { above: 0, below: 0 };
    let proven = 0;
    for (let trial = 0; trial < 400; trial++) {
      const [truth, none] = [liftSequence({ share, against: 0.3 }), liftSequence({ share })];
      let side: ReturnType<typeof sequenceSide>;
      for (let unit = 0; unit < 1000; unit++) {
        const arm = random() < share ? "candidate" : "baseline";
        // Both arms drift, as a week's users do.
        const score = random() < (arm === "candidate" ? 0.5 : 0.2) + unit / 2500 ? 1 : 0;
        for (const sequence of [truth, none]) observeScore(sequence, arm, score);
        side ??= sequenceSide(truth, 0.05);
      }
      if (side) missed[side]++;
      if (sequenceInterval(none, 0.05)[0] >= 0) proven++;
    }
    expect(Math.max(missed.above, missed.below)).toBeLessThanOrEqual(20);
    expect(proven).toBeGreaterThan(380);
  },
);

test("a long one-sided run stays plain JSON", () => {
  const sequence = meanSequence({ against: 0.01 });
  for (let count = 0; count < 5000; count++) observeValue(sequence, 1);
  expect(JSON.parse(JSON.stringify(sequence))).toEqual(sequence);
  expect(sequenceInterval(sequence, 0.05)).toEqual([expect.closeTo(1, 2), 1]);
});

test("bad arguments are refused by name", () => {
  expect(() => observeValue(meanSequence(), Number.NaN)).toThrow('"value"');
  expect(() => observeScore(liftSequence({ share: 0.5 }), "baseline", 2)).toThrow('"score"');
  expect(() => liftSequence({ share: 1 })).toThrow('"share"');
  expect(() => meanSequence({ range: [1, 1] })).toThrow('"range"');
  expect(() => sequenceSide(meanSequence(), 0)).toThrow('"alpha"');
});
