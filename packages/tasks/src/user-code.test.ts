import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { definePrompt, scriptedModel } from "@x/core";
import { evaluate, rowsOf, tableOf } from "@x/evaluator";
import { describe, expect, test, vi } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { createUserCode, type TaskSource } from "./index.js";

const prompt = definePrompt("Say {{text}}");
const rows = rowsOf(tableOf(["a", "b", "c", "d"].map((text) => ({ text, expected: `Say ${text}` }))), {
  variables: ["text"],
});

async function run(source: TaskSource, { idleMs = 30_000, scorer = "" } = {}) {
  const code = createUserCode({ idleMs });
  const model = scriptedModel(({ messages }) => messages.map(({ content }) => content).join("|"));
  const task = await code.task(source);
  const options = { model, task, rows, name: "say", scorer: scorer ? await code.scorer(scorer) : undefined };
  return { model, ...(await evaluate(prompt, options).finally(code.close)) };
}

/** A command that runs `body` for each row. */
function command(body: string): { command: string; folder: string } {
  const folder = tempFolder({
    "task.mjs": `import { createInterface } from "node:readline";
      import { spawn } from "node:child_process";
      import { writeFileSync } from "node:fs";
      const reply = (line) => console.log(JSON.stringify(line));
      createInterface({ input: process.stdin }).on("line", async (text) => {
        const { id, input, baseUrl, apiKey } = JSON.parse(text);
        const post = (body, key = apiKey) => fetch(baseUrl + "/chat/completions", { method: "POST", headers: { authorization: "Bearer " + key }, body: JSON.stringify(body) });
        const say = async (more) => (await (await post({ model: "whetstone:say", variables: input, ...more })).json()).choices[0].message.content;
        ${body}
      });`,
  });
  return { command: `cd "${folder}" && "${process.execPath}" task.mjs`, folder };
}

describe("a command", () => {
  test("runs prompts by name, and each call is traced to its prompt", async () => {
    const { score, results } = await run(command("reply({ id, output: await say(), context: ['found'] })"));
    expect(score).toBe(1);
    expect(results[0]).toMatchObject({
      context: ["found"],
      steps: [{ prompt: "say", variables: { text: "a" }, output: "Say a" }],
    });
  });

  test("may add a conversation, and make calls that name no prompt", async () => {
    const own = "await post({ model: 'other', messages: [{ role: 'user', content: 'Hi' }] })";
    const { results } = await run(
      command(`${own}; reply({ id, output: await say({ messages: [{ role: "user", content: "More" }] }) })`),
    );
    expect(results[0]?.steps).toEqual([{ output: "Hi" }, { prompt: "say", output: "Say a|More" }]);
  });

  test("needs the run's key, which ends with the run", async () => {
    const { results, model } = await run(
      command("reply({ id, output: baseUrl + ' ' + (await post({}, 'wrong')).status })"),
    );
    const [url = "", status] = results[0]?.output?.split(" ") ?? [];
    expect([new URL(url).hostname, status, model.requests]).toEqual(["127.0.0.1", "401", []]);
    await expect(fetch(url)).rejects.toThrow();
  });

  test("that prints with no end of line is stopped before it fills the memory", async () => {
    await expect(run({ command: "cat /dev/zero" })).rejects.toThrow("a line of over 32 MiB");
  });

  test("that asks for an unknown prompt ends the run, though it hides the error", async () => {
    await expect(run(command("await post({ model: 'whetstone:sya' }); reply({ id, output: '' })"))).rejects.toThrow(
      /"sya".*"say"/,
    );
  });

  test("that crashes on one row loses no other, and its stderr is shown", async () => {
    const { results } = await run(
      command("if (input.text === 'b') throw new Error('Out of tea'); reply({ id, output: await say() })"),
    );
    expect(results.map(({ score }) => score)).toEqual([1, undefined, 1, 1]);
    expect(results[1]?.error).toMatchObject({
      code: "TASK_FAILED",
      message: expect.stringMatching(/exit code 1.*Out of tea/s),
    });
  });

  test("that cannot start, or prints noise, ends the run with the cause", async () => {
    await expect(run({ command: "no-such-program-here" })).rejects.toThrow(/exit code 127.*no-such-program-here/s);
    await expect(run(command("console.log('Loading…')"))).rejects.toThrow(/no reply to a row: "Loading…"/);
  });

  test("that hangs is ended, with the processes that it started", async () => {
    const hanging = command(
      "if (id === '1') writeFileSync('pid', String(spawn('sleep', ['600']).pid)); console.error('Stuck here')",
    );
    await expect(run(hanging, { idleMs: 4000 })).rejects.toThrow(
      /no reply and made no call for 4 seconds.*Stuck here/s,
    );
    const pid = readFileSync(join(hanging.folder, "pid"), "utf8");
    // A process whose parent has gone may stay listed as a zombie.
    await vi.waitFor(() =>
      expect(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout).toMatch(/^\s*(Z.*)?\s*$/),
    );
  }, 30_000);

  test("that loops on calls fails its rows", async () => {
    await expect(
      run(command("while ((await post({ model: 'whetstone:say', variables: input })).ok); reply({ id, output: '' })")),
    ).rejects.toThrow("over 100 calls");
  });
});

test("a Python task and scorer need nothing installed, and may print", async () => {
  const folder = tempFolder({
    "my app.py": `import json, urllib.request
print("loading")
async def task(input, base_url, api_key):
    print("working")
    if input["text"] == "d": raise KeyError("tea")
    body = json.dumps({"model": "whetstone:say", "variables": input}).encode()
    request = urllib.request.Request(base_url + "/chat/completions", body, {"Authorization": "Bearer " + api_key})
    return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))["choices"][0]["message"]["content"]
def same(output, expected):
    return output == expected
`,
  });
  const file = join(folder, "my app.py");
  const { results } = await run(file, { scorer: `${file}:same` });
  expect(results.map(({ score }) => score)).toEqual([1, 1, 1, undefined]);
  expect(results[3]?.error?.message).toMatch(/line 5.*KeyError: 'tea'/s);
  await expect(run(`${file}:missing`)).rejects.toThrow("has no function named missing");
});
