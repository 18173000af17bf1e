import { expect, test, vi } from "vitest";
import { twoSteps } from "../../../tooling/testing/two-steps.js";
import { csvOf, project } from "./cli.js";

const files = {
  "find.json": JSON.stringify(twoSteps.prompts.find),
  "tell.json": JSON.stringify(twoSteps.prompts.tell),
  "rows.csv": csvOf(twoSteps.rows(150)),
  // It makes a third call of its own, which no count of prompts would foresee.
  "app.py": `import json, urllib.request
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
def task(input, base_url, api_key):
    def ask(**body):
        request = urllib.request.Request(base_url + "/chat/completions", json.dumps(body).encode(), {"Authorization": "Bearer " + api_key})
        return json.load(opener.open(request))["choices"][0]["message"]["content"]
    ask(model="helper", messages=[{"role": "user", "content": input["text"]}])
    return ask(model="whetstone:tell", variables={"number": ask(model="whetstone:find", variables=input)})
`,
};
const improve = ["improve", "find.json", "tell.json", "--data", "rows.csv", "--task", "app.py", "--optimizer", "gepa"];

test("a Python program is improved within its budget, and its prompts ship and go back as one", {
  timeout: 120_000,
}, async () => {
  const { json, run, server } = await project(files, twoSteps.answer);
  const result = await json(...improve, "--budget", "700", "--concurrency", "32", "--promote");
  expect(result).toMatchObject({ verdict: "better", promoted: true, calls: server.requests.length });
  expect(result.calls + result.cachedCalls).toBeLessThanOrEqual(700);
  expect(new Set(server.requests.map(({ model }) => model))).toEqual(new Set(["scripted", "helper"]));
  expect((await json("show", "tell@production")).version).toBe(result.versions.tell);
  expect((await run("rollback", "tell")).stdout).toContain("find@production is of the same set");
});

test("a killed run resumes with no finished call repeated", { timeout: 120_000 }, async () => {
  let isHeld = true;
  const { start, json, server } = await project(files, (request) =>
    isHeld && server.requests.length === 60 ? new Promise<string>(() => {}) : twoSteps.answer(request),
  );
  const { child, finished } = start(...improve, "--concurrency", "1");
  await vi.waitFor(() => expect(server.requests).toHaveLength(60), { timeout: 60_000 });
  child.kill("SIGKILL");
  await finished;
  isHeld = false;
  await json(...improve);
  const bodies = server.requests
    .filter(({ messages }) => !messages[0]?.content.includes("<instruction>"))
    .map(({ body }) => JSON.stringify(body));
  expect(bodies.length - new Set(bodies).size).toBeLessThanOrEqual(1);
});
