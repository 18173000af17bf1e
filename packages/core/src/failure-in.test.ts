import { expect, test } from "vitest";
import { failureIn } from "./failure-in.js";

test.each([
  [{ text: " \n", finishReason: "length" }, "cut-off"],
  [{ text: "billing", finishReason: "content-filter" }, "filtered"],
  [{ text: "I can't help with billing fraud.", finishReason: "refusal" }, "refused"],
  [{ text: "billing, since", finishReason: "length" }, undefined],
  [{ text: "", toolCalls: [{ id: "1", name: "time", arguments: {} }], finishReason: "length" }, undefined],
  [{ text: "", finishReason: "stop" }, undefined],
] as const)("%j fails as %s", (reply, cause) => {
  expect(failureIn(reply)?.promptFailure).toBe(cause);
});
