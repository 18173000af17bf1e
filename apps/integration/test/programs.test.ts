import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Model, scriptedModel } from "@x/core";
import { generateText, streamText } from "ai";
import { describe, expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { labelledRows, labelOf, rowAskedAbout } from "../../../tooling/testing/simulated.js";
import { twoSteps } from "../../../tooling/testing/two-steps.js";
import { createWhetstone, type Program, type WhetstoneOptions } from "../src/index.js";

const { task } = twoSteps;
const data = twoSteps.rows(150);

async function open(options: WhetstoneOptions = {}) {
  const model = scriptedModel(twoSteps.answer);
  const whetstone = await createWhetstone({ db: ":memory:", model, env: {}, ...options });
  onTestFinished(() => whetstone.close());
  const served = async () => [
    (await whetstone.served("find")).version.number,
    (await whetstone.served("tell")).version.number,
  ];
  return { whetstone, model, served };
}

async function improved(options: WhetstoneOptions = {}) {
  const opened = await open(options);
  for (const [name, prompt] of Object.entries(twoSteps.prompts)) await opened.whetstone.commit(name, prompt);
  return { ...opened, result: await opened.whetstone.improve(["find", "tell"], { data, task, optimizer: "gepa" }) };
}

describe("a program's prompts", () => {
  test("are improved together, and the rewriter sees each step beside the final score", async () => {
    const { result, model, whetstone } = await improved();
    expect(result).toMatchObject({ verdict: "better", candidate: 1, promoted: false });
    expect(result.diff).toMatch(/=== find ===.*carefully.*=== tell ===.*carefully/s);
    expect(
      model.requests.some(({ messages }) =>
        /"thisStep":\[{"given":{"number":"\w+"},"wrote":"\w+"}\].*"score":0/.test(messages[0]?.content ?? ""),
      ),
    ).toBe(true);
    const run = await whetstone.runs.get(result.run);
    expect([run.diff, run.candidates?.filter(({ chosen }) => chosen).length]).toEqual([result.diff, 1]);
  });

  test("are promoted and rolled back as one, whichever is named", async () => {
    const { result, whetstone, served } = await improved();
    await whetstone.promote(`tell@${result.versions.tell}`);
    expect(await served()).toEqual([2, 2]);
    expect((await whetstone.prompts.get("find")).number).toBe(2);
    await whetstone.rollback("find");
    expect(await served()).toEqual([1, 1]);
  });

  test("are not promoted over one that has moved on", async () => {
    const { result, whetstone, served } = await improved();
    await whetstone.promote(`find@${(await whetstone.commit("find", "Look in {{text}}")).id}`);
    await expect(whetstone.promote(`tell@${result.versions.tell}`)).rejects.toThrow(/proven together.*"find"/);
    expect(await served()).toEqual([3, 1]);
  });

  test("keep to one set within a request that a promotion interrupts", async () => {
    const { result, whetstone } = await improved();
    const first = await whetstone.execute("find", { text: "<2>" });
    await whetstone.promote(`find@${result.versions.find}`);
    const second = await whetstone.execute("tell", { number: "2" }, { beside: first });
    expect(second.version).toBe((await whetstone.prompts.get("tell@1")).id);
    expect((await whetstone.execute("tell", { number: "2" })).version).toBe(result.versions.tell);
  });

  test("are rolled out as one, and feedback on either decides", async () => {
    let now = 1e12;
    const { result, whetstone, served } = await improved({ clock: () => now });
    const settings = { windowSeconds: 1, graceSeconds: 1, maxLatencyRatio: false, maxCostRatio: false } as const;
    const { id } = await whetstone.startRollout("find", result.versions.find ?? "", settings);
    await expect(whetstone.startRollout("tell", result.versions.tell ?? "")).rejects.toThrow("has a running rollout");
    for (let at = 0; at < 120; at++) {
      const user = `u${at}`;
      const [found, told] = [
        await whetstone.execute("find", { text: "<2>" }, { user }),
        await whetstone.execute("tell", { number: "2" }, { user }),
      ];
      const isNew = told.version === result.versions.tell;
      expect(found.version === result.versions.find).toBe(isNew);
      await whetstone.feedback(told.id, { type: isNew ? "USER_POSITIVE" : "USER_NEGATIVE" });
    }
    await whetstone.flush();
    now += 60_000;
    expect(await whetstone.rollouts.check()).toMatchObject([{ id, state: "promoted", unassigned: 0 }]);
    expect(await served()).toEqual([2, 2]);
    expect((await whetstone.served("tell")).rollout).toBeUndefined();
  });

  test("leave a rollout at once when one of them is moved by hand", async () => {
    const { result, whetstone } = await improved();
    await whetstone.startRollout("find", result.versions.find ?? "");
    expect((await whetstone.served("tell")).rollout).toBeDefined();
    await whetstone.promote(`find@${(await whetstone.commit("find", "Look in {{text}}")).id}`);
    await whetstone.served("find");
    expect((await whetstone.served("tell")).rollout).toBeUndefined();
  });

  test("that the task never used are reported, and those that were not given come from the store", async () => {
    const { whetstone } = await open();
    for (const [name, prompt] of Object.entries({ ...twoSteps.prompts, spare: "{{text}}" }))
      await whetstone.commit(name, prompt);
    const { warnings, versions } = await whetstone.improve(["find", "spare"], { data, task });
    expect(warnings.join()).toMatch(/also uses "tell".*never used the prompt "spare"/);
    expect(versions.spare).toBe((await whetstone.prompts.get("spare@1")).id);
    await expect(whetstone.improve(["find", "tell"], { data })).rejects.toThrow("only as the parts of a task");
  });

  test("take examples from the steps of passing runs", async () => {
    const model = scriptedModel((request) => {
      const isShown = request.messages.length > 2 && request.messages[0]?.content.startsWith("Find");
      return twoSteps.answer(isShown ? { messages: [{ content: "carefully" }, ...request.messages] } : request);
    });
    const { whetstone } = await open({ model });
    for (const [name, prompt] of Object.entries(twoSteps.prompts)) await whetstone.commit(name, prompt);
    const { versions } = await whetstone.improve(["find", "tell"], { data, task, rewriter: scriptedModel(() => "") });
    const [example] = (await whetstone.prompts.get(`find@${versions.find}`)).prompt.examples?.pool ?? [];
    expect(example?.input.text).toBe(`message <${example?.output}>`);
  });
});

test("a task's AI SDK calls are counted, cached and traced", async () => {
  const { whetstone, model } = await open({
    model: scriptedModel(({ messages }) => labelOf(rowAskedAbout({ messages }) ?? 0)),
  });
  const program: Program = async ({ languageModel, render }) => {
    const prompt = (await render()).messages[0]?.content ?? "";
    await generateText({ model: languageModel, prompt });
    return streamText({ model: languageModel, prompt }).text;
  };
  const result = await whetstone.evaluate(
    { template: "{{text}}" },
    { data: labelledRows(3), task: Object.assign(program, { calls: 2 }) },
  );
  expect(result).toMatchObject({ score: 1, calls: 3, cachedCalls: 3 });
  expect(result.results[0]?.steps?.[0]).toMatchObject({ variables: { text: "message <0>" }, output: "red" });
  expect(model.requests).toEqual([]);
});

describe("writing back", () => {
  function files() {
    const folder = tempFolder({
      "find.yaml":
        '# Owned by search\nname: find\nsystem: Find the number. # keep it short\ntemplate: "Text: {{text}}"\n',
      "tell.yaml": 'system: Tell its colour.\ntemplate: "Number: {{number}}"\n',
    });
    return [{ file: join(folder, "find.yaml") }, { file: join(folder, "tell.yaml") }] as const;
  }

  test("keeps the files' comments", async () => {
    const sources = files();
    const { written } = await (await open()).whetstone.improve(sources, { data, task, optimizer: "gepa", write: true });
    expect(written).toEqual(sources.map(({ file }) => file));
    expect(readFileSync(sources[0].file, "utf8")).toBe(
      '# Owned by search\nname: find\nsystem: Find the number carefully. # keep it short\ntemplate: "Text: {{text}}"\n',
    );
  });

  test("keeps the comments of fields that the candidate no longer has", async () => {
    const file = join(
      tempFolder({ "p.yaml": "# Owned by search\nsystem: Tell. # short\ntemplate: '{{text}}'\n" }),
      "p.yaml",
    );
    const model = scriptedModel((request) =>
      request.messages[0]?.content.includes("exactly one") ? labelOf(rowAskedAbout(request) ?? 0) : "",
    );
    await (await open({ model })).whetstone.improve({ file }, { data, optimizer: "instructions", write: true });
    expect(readFileSync(file, "utf8")).toMatch(/^# Owned by search\n# short\n.*messages:/s);
  });

  test("writes no file if one was edited meanwhile", async () => {
    const sources = files();
    const onProgress = () => writeFileSync(sources[1].file, "template: Mine {{number}}");
    const result = await (await open()).whetstone.improve(sources, {
      data,
      task,
      optimizer: "gepa",
      write: true,
      onProgress,
    });
    expect(result).toMatchObject({
      verdict: "better",
      written: [],
      unwritten: expect.stringMatching(/tell.yaml.*changed during the run/),
    });
    expect(readFileSync(sources[0].file, "utf8")).not.toContain("carefully");
  });
});

describe("a cheaper model", () => {
  const scripted = (id: string, input: number, answer: Parameters<typeof scriptedModel>[0]): Model => ({
    ...scriptedModel(answer),
    id,
    price: { input, output: 0 },
  });
  const usage = { inputTokens: 1000, outputTokens: 0 };
  const large = scripted("large", 10, (request) => ({ text: labelOf(rowAskedAbout(request) ?? 0), usage }));
  /** It needs examples. */
  const small = scripted("small", 1, (request) => ({
    text: request.messages.length > 2 ? labelOf(rowAskedAbout(request) ?? 0) : "unsure",
    usage,
  }));
  const unanswered = labelledRows(60, 1000).map(({ text }) => ({ text }));

  async function moved(rows: readonly Record<string, string>[], options: WhetstoneOptions = {}) {
    const { whetstone } = await open({ model: large, ...options });
    await whetstone.commit("p", "{{text}}");
    const run = { data: rows, candidateModel: small, optimizer: "knn-few-shot", margin: 0.15, promote: true };
    return { whetstone, result: await whetstone.improve("p", run) };
  }

  test("learns from the large one's answers, is proven no worse on true ones, and is served as that pair", async () => {
    const { whetstone, result } = await moved([...labelledRows(150), ...unanswered], { allowedModels: [small] });
    expect(result).toMatchObject({
      noWorse: true,
      promoted: true,
      candidateModel: "small",
      saving: { cost: expect.closeTo(9) },
    });
    expect(result.pairs.every(({ row }) => row.columns.expected)).toBe(true);
    const { prompt } = await whetstone.prompts.get("p");
    expect(prompt.examples?.pool).toContainEqual({ input: { text: "message <1000>" }, output: "green" });
    expect(await whetstone.execute("p", { text: "<5>" })).toMatchObject({ model: "small", text: "blue" });
    expect((await whetstone.evaluate("p", { data: labelledRows(3, 5000) })).model).toBe("small");
  });

  test("is not served where the host has not named it", async () => {
    const { whetstone } = await moved(labelledRows(150));
    await expect(whetstone.execute("p", { text: "<5>" })).rejects.toThrow('"small" is not allowed here');
    await expect(whetstone.improve("p", { data })).rejects.toThrow("served by small");
    await expect(whetstone.compare("p@1", "p@2", { data })).rejects.toThrow("served by small");
  });

  test("says so where the proof is only of agreement", async () => {
    const { result } = await moved(labelledRows(150).map(({ text }) => ({ text })));
    expect(result.warnings.join()).toContain("how often the candidate agrees with large");
    expect(result.noWorse).toBe(true);
  });
});
