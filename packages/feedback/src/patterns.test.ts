import type { FeedbackRecord } from "@x/core";
import { expect, test } from "vitest";
import { seal } from "./checksum.js";
import { memoryFeedbackStore } from "./memory-feedback-store.js";
import { findPatterns } from "./patterns.js";

test("counts stay exact among more different failures than there are counters", async () => {
  const inLetters = (at: number) => String(at).replace(/\d/g, (digit) => "klmnopqrst".charAt(Number(digit)));
  const all = Array.from({ length: 10_500 }, (_, at): FeedbackRecord => {
    const comment = at % 100 === 0 ? "the same again" : inLetters(at);
    return seal({ id: String(at), at, type: "TIMEOUT", severity: 1, executionId: "e", comment });
  }).reverse();
  const store = memoryFeedbackStore();
  store.feedback = async ({ after, limit }) => all.slice(all.length - (after?.at ?? all.length)).slice(0, limit);
  expect(await findPatterns(store, {})).toMatchObject({
    failures: 10_500,
    completeAbove: 1,
    patterns: [{ pattern: "the same again", count: 105, firstAt: 0, lastAt: 10_400 }],
  });
});
