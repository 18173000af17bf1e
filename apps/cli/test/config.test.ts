import { expect, test } from "vitest";
import { project } from "./cli.js";

test("config changes all of its fields or none, and health says whether the model is set up", async () => {
  const { json, run } = await project({});
  const changed = { rollout: { share: 0.2 }, screening: { input: "block", trusted: ["a=b"] } };
  const sets = ["rollout.share=0.2", "screening.input=block", 'screening.trusted=["a=b"]'];
  expect(await json("config", ...sets.flatMap((each) => ["--set", each]))).toMatchObject(changed);
  for (const [bad, words] of [
    ["rollout.alpha=2", "rollout.alpha"],
    ["share", "SECTION.FIELD"],
  ] as const) {
    const refused = await run("config", "--set", "rollout.share=0.3", "--set", bad);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  }
  expect((await run("config", "--set", "screening.input=null")).stdout).toMatch(/input="record"[\s\S]*share=0.2\n/);
  expect(await json("health")).toMatchObject({ status: "ok", model: { id: "openai:scripted" } });
  expect(await run("health", "--model", "nowhere:x")).toMatchObject({ code: 1 });
}, 60_000);
