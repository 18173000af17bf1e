import { expect, test } from "vitest";
import { labelledRows } from "../../../tooling/testing/simulated.js";
import { serve } from "./serve.js";

test("an improvement is queued from feedback, and its decision is listed", async () => {
  const { whetstone, call } = await serve();
  await whetstone.commit("p", "Colour: {{text}}");
  expect((await call("POST /v1/improvements", { name: "q" })).status).toBe(404);
  expect((await call("POST /v1/improvements", { name: "p" })).error.code).toBe("TOO_FEW_ROWS");
  for (const { text, expected: correction } of labelledRows(120)) {
    await whetstone.feedback({ prompt: "p" }, { type: "USER_NEGATIVE", input: { text }, correction, user: text });
  }
  const { body: decision } = await call("POST /v1/improvements", { name: "p" });
  expect(decision).toMatchObject({ action: "queued", rows: { used: 120 } });
  expect((await call("GET /v1/improvements?name=p")).body).toEqual({ items: [decision] });
});
