// The model is real and tiny, so these check how each row ends, and not how good the answers are.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { createWhetstone } from "@x/integration";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { root } from "../packaging/workspace.js";
import { tempFolder } from "../testing/files.js";

const { baseUrl, contextTokens } = inject("llama");

const rowsOf = (words: string, expected: string) => words.split(" ").map((thing) => ({ thing, expected }));
const rows = [
  ...rowsOf("cat dog horse sheep tiger mouse eagle shark zebra rabbit goat wolf", "animal"),
  ...rowsOf("apple pear plum lemon mango cherry grape melon peach banana lime fig", "fruit"),
];
const [holdout, others] = [rows.filter((_, at) => at % 12 < 5), rows.filter((_, at) => at % 12 >= 5)];
const overflowing = { thing: "very ".repeat(2 * contextTokens).concat("big whale"), expected: "animal" };
const jsonl = (list: readonly object[]) => list.map((row) => JSON.stringify(row)).join("\n");

const prompt = { template: "Animal or fruit? {{thing}}", settings: { temperature: 0, maxTokens: 3 } };
const outputSchema = {
  type: "object",
  properties: { kind: { type: "string", enum: ["animal", "fruit"] } },
  required: ["kind"],
  additionalProperties: false,
};
const withSchema = { ...prompt, outputSchema, settings: { temperature: 0, maxTokens: 24 } };

const oneTooLong = { failedByPrompt: 1, failedByProvider: 0, causes: [{ cause: "too-long", rows: 1 }] };

describe.each(["openai", "anthropic"])("by the %s route", (route) => {
  const model = `${route}:llama`;

  /** Runs the command in a new folder that holds `files`. No key, address or proxy is inherited. */
  async function whetstone(files: Record<string, string>, ...args: string[]) {
    const cwd = tempFolder(files);
    const flags = ["--model", model, "--base-url", baseUrl, "--concurrency", "1", "--json"];
    const command = [join(root, "apps/cli/bin/whetstone.js"), ...args, ...flags];
    const { stdout } = await promisify(execFile)(process.execPath, command, { cwd, env: {} }).catch((error) =>
      // A run in which no row was answered has a result, and the exit code 1.
      error.stdout?.includes('"outcomes"') ? error : Promise.reject(error),
    );
    return { result: JSON.parse(stdout), read: (name: string) => readFileSync(join(cwd, name), "utf8") };
  }

  async function stream(thing: string) {
    const facade = await createWhetstone({ db: ":memory:", model, baseUrl, env: {} });
    onTestFinished(() => facade.close());
    const longer = { name: "kinds", ...prompt, settings: { temperature: 0, maxTokens: 8 } };
    const parts = [];
    for await (const part of facade.stream(longer, { thing })) parts.push(part);
    return { parts, whole: () => facade.execute(longer, { thing }) };
  }

  test("eval counts an overflowing row against the prompt", async () => {
    const files = { "p.json": JSON.stringify(prompt), "rows.jsonl": jsonl([overflowing, ...rows.slice(10, 14)]) };
    const { result } = await whetstone(files, "eval", "p.json", "--data", "rows.jsonl");
    // Five calls for five rows: the overflow is not tried again.
    expect(result).toMatchObject({ rows: 5, calls: 5, outcomes: { answered: 4, ...oneTooLong } });
    expect(result.tokens).toBeGreaterThan(4 * prompt.settings.maxTokens);
  });

  test("eval takes only answers that keep to the schema", async () => {
    const data = rows.slice(11, 13).map((row) => ({ ...row, expected: JSON.stringify({ kind: row.expected }) }));
    const files = { "p.json": JSON.stringify(withSchema), "rows.jsonl": jsonl(data) };
    const args = ["eval", "p.json", "--data", "rows.jsonl", "--scorer", "json", "--out", "out.json"];
    const { result, read } = await whetstone(files, ...args);
    if (route === "anthropic") {
      // There the schema goes as a tool, which the server drops for a model whose chat template has no tools.
      const causes = [{ cause: "invalid-output", rows: 2 }];
      expect(result).toMatchObject({ score: 0, outcomes: { failedByPrompt: 2, failedByProvider: 0, causes } });
      return;
    }
    expect(result.outcomes).toMatchObject({ answered: 2, failedByPrompt: 0, failedByProvider: 0 });
    const outputs = JSON.parse(read("out.json")).results.map(({ output }: { output: string }) => JSON.parse(output));
    expect(outputs).toEqual(data.map(() => ({ kind: expect.stringMatching(/^(animal|fruit)$/) })));
  });

  test("a stream comes in pieces that add up to the whole answer", async () => {
    const { parts, whole } = await stream("cat");
    const pieces = parts.flatMap((part) => (part.type === "text" ? part.text : []));
    const { text, usage, finishReason } = await whole();
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.join("")).toBe(text);
    const tokens = { inputTokens: usage?.inputTokens, outputTokens: usage?.outputTokens };
    expect(tokens.inputTokens).toBeGreaterThan(5);
    expect(parts.at(-1)).toMatchObject({ type: "finish", execution: { text, finishReason, usage: tokens } });
  });

  test("a stream that overflows fails by the prompt", async () => {
    await expect(stream(overflowing.thing)).rejects.toMatchObject({ promptFailure: "too-long" });
  });

  test("improve searches, and counts an overflowing row against both sides of the proof", async () => {
    const files = {
      "p.json": JSON.stringify(prompt),
      "rows.jsonl": jsonl(others),
      "holdout.jsonl": jsonl([overflowing, ...holdout]),
    };
    const data = ["--data", "rows.jsonl", "--holdout", "holdout.jsonl"];
    const { result } = await whetstone(files, "improve", "p.json", ...data, "--optimizer=few-shot", "--budget=50");
    const side = { answered: holdout.length, ...oneTooLong };
    expect(result).toMatchObject({ rows: holdout.length + 1, outcomes: { baseline: side, candidate: side } });
    // Without examples the model starts a sentence, so a working search always finds a prompt that scores higher.
    expect(result.candidate).toBeGreaterThan(result.baseline);
    expect(result.calls).toBeLessThanOrEqual(50);
  });
});
