import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { getsCandidate } from "./serving.js";

test.each(["ann", "", "مريم", "🙂", "\ud800", "€".repeat(679), "€".repeat(700), "x"])(
  "user %# gets the candidate from the share that their SHA-256 passes",
  (user) => {
    const edge = createHash("sha256").update(`r1:${user}`).digest().readUInt32BE(0);
    const at = (point: number) => getsCandidate({ id: "r1", share: point / 2 ** 32 }, user);
    expect([at(edge), at(edge + 1)]).toEqual([false, true]);
  },
);
