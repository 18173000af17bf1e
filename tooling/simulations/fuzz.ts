// Damages sound inputs at random and feeds them to each reader, in a process with a heap of 256 MB. Each must give a
// result or a WhetstoneError. The first that does not is saved, and fails the run.
// npm run script -- tooling/simulations/fuzz.ts [SECONDS EACH] [data|prompts|judge|task]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { definePrompt, isWhetstoneError, scriptedModel, seededRandom } from "@x/core";
import * as evaluator from "@x/evaluator";
import { createUserCode } from "@x/tasks";
import { loadPrompts } from "@x/versioning";
import { readerCases } from "../bench/growth/readers.js";

const [seconds = "600", only, given] = process.argv.slice(2);
const marks = [..."[]{}\"',:\n\r\t\0\\&*!|>#<-\ufeff", "{{", "}}", "{{#if a}}", "{{> a}}", "- ", "---\n", "&a [*a]"];
const values = ["null", "[]", "{}", "-1", "1e999", "true", '""', '"\\ud800"', '{"__proto__":1}', '{"toString":1}'];

/** JavaScript's own words, which are no clear error when they are wrapped in one. */
const slip =
  /Cannot (read prop|convert|destructure)|is not (a function|iterable)|call stack|Invalid (string|array) length/;

function damaged(sound: Buffer, random: () => number): Buffer {
  const pick = <T>(list: readonly T[]) => list[Math.floor(random() * list.length)] as T;
  let text = sound.toString("latin1");
  for (let edits = 1 + Math.floor(random() ** 3 * 6); edits > 0; edits--) {
    const at = Math.floor(random() * text.length);
    const part = text.slice(at, at + 1 + Math.floor(random() * 40));
    const put = (added: string, cut = 0) => text.slice(0, at) + added + text.slice(at + cut);
    const mark = Buffer.from(pick(marks)).toString("latin1");
    text = pick([
      () => put(String.fromCharCode(random() * 256), 1),
      () => put("", part.length),
      () => put(mark),
      () => put(pick([mark, part]).repeat(10 ** (random() ** 4 * 5))),
      () => text.slice(0, at) + text.slice(at).replace(/(?<=: ?)("[^"]*"|[\w.]+|\[[^\]]*\])/, pick(values)),
      () => text.slice(0, at),
    ])();
  }
  // The YAML library needs a few hundred times a text's size, so more would not fit this heap even if it were sound.
  return Buffer.from(text.slice(0, 500_000), "latin1");
}

interface Target {
  /** Sound inputs, each with the extension of its file. */
  readonly seeds: readonly (readonly [string, string | Buffer])[];
  read(file: string): Promise<unknown>;
}

async function filesOf(kinds: RegExp, folder: string): Promise<Target["seeds"]> {
  const cases = readerCases.filter(({ name }) => kinds.test(name));
  const files = await Promise.all(cases.map(({ write }, at) => write(join(folder, `seed${at}`), 4)));
  return files.map((file) => [file.slice(file.lastIndexOf(".")), readFileSync(file)]);
}

const fullPrompt = {
  messages: [{ role: "system", content: "Be brief." }, { slot: "history" }, { role: "user", content: "{{context}}" }],
  examples: [{ input: { context: "a" }, output: "b" }],
  settings: { temperature: 0, stop: ["x"] },
  outputSchema: { type: "object", properties: { a: { type: "string", pattern: "^a" } } },
  variants: { overrides: [{ family: "gpt", settings: { temperature: 1 } }] },
  context: { maxTokens: 100, citations: true },
  roles: { default: "Help {{who}}." },
};

const targets: Record<string, (folder: string) => Promise<Target>> = {
  data: async (folder) => ({
    seeds: await filesOf(/^(CSV|JSONL?|XLSX|YAML|promptfoo),/, folder),
    read: async (file) =>
      evaluator.rowsOf(await evaluator.readTable(file), { variables: ["text"], answersOptional: true }),
  }),
  prompts: async (folder) => ({
    seeds: [...(await filesOf(/prompt,|YAML file/, folder)), [".json", JSON.stringify(fullPrompt)]],
    async read(file) {
      const [refused] = (await loadPrompts(file)).refused;
      if (refused) throw refused.error;
    },
  }),
  async judge() {
    const { rubricJudge, pairwiseJudge, factuality, contextPrecision } = evaluator;
    const scorers = [rubricJudge("Kind"), pairwiseJudge("Kind"), factuality(), contextPrecision()];
    const reply = { reason: "It is.", pass: true, score: 1, better: "first", claims: ["a"], verdicts: [true] };
    return {
      seeds: [JSON.stringify(reply), `Well.\n\`\`\`json\n${JSON.stringify(reply)}\n\`\`\``].map((text) => [
        ".txt",
        text,
      ]),
      async read(file) {
        const judge = scriptedModel(() => readFileSync(file, "utf8"));
        const row = { output: "a", expected: "b", input: { q: "c" }, columns: {}, context: ["d"], judge };
        const results = await Promise.allSettled(scorers.map(async (scorer) => scorer(row)));
        for (const each of results) {
          if (each.status === "rejected" && !isWhetstoneError(each.reason)) throw each.reason;
          if (each.status === "fulfilled" && !(Math.abs(each.value.score - 0.5) <= 0.5)) throw new Error("Bad score.");
        }
        if (results[0]?.status === "rejected") throw results[0].reason;
      },
    };
  },
  async task(folder) {
    const script = join(folder, "task.sh");
    // It replies with the damaged fields, behind the right id.
    const body = `while read -r line; do printf '%s,' "\${line%%,*}"; cat "${folder}/input.txt"; echo; done`;
    writeFileSync(script, body);
    const [prompt, model] = [definePrompt("{{text}}"), scriptedModel(() => "")];
    const rows = evaluator.rowsOf(evaluator.tableOf([{ text: "a", expected: "a" }]), { variables: ["text"] });
    const trace = [{ tool: "search", arguments: { q: "a" }, result: ["b"], turn: 1 }];
    const replies = [{ output: "a", context: ["b", { text: "c" }], trace }, { output: { a: 1 } }, { error: "No." }];
    return {
      seeds: replies.map((reply) => [".txt", JSON.stringify(reply).slice(1)]),
      async read() {
        const code = createUserCode({ idleMs: 1000 });
        const task = await code.task({ command: `sh "${script}"` });
        await evaluator.evaluate(prompt, { model, task, rows, name: "p" }).finally(code.close);
      },
    };
  },
};

async function fuzz(name: string, folder: string): Promise<void> {
  const target = await targets[name]?.(folder);
  if (!target) throw new Error(`There is no target "${name}".`);
  const random = seededRandom(name);
  let [tried, refused, longest] = [0, 0, 0];
  for (const end = performance.now() + 1000 * Number(seconds); performance.now() < end; tried++) {
    const [extension, sound] = target.seeds[tried % target.seeds.length] ?? ["", ""];
    const file = join(folder, `input${extension}`);
    writeFileSync(file, damaged(Buffer.from(sound), random));
    const start = performance.now();
    await target.read(file).catch((error) => {
      if (!isWhetstoneError(error) || slip.test(error.message))
        throw new Error(`${file} was not refused clearly.`, { cause: error });
      refused++;
    });
    longest = Math.max(longest, performance.now() - start);
  }
  console.log(`| ${name} | ${tried} | ${refused} | ${(longest / 1000).toFixed(1)} s |`);
}

if (only && given) await fuzz(only, given);
else {
  console.log("| Reader | Inputs | Refused | Slowest |\n|---|---|---|---|");
  const names = only ? [only] : Object.keys(targets);
  const runs = names.map(async (name) => {
    const folder = mkdtempSync(join(tmpdir(), "whetstone-fuzz-"));
    const args = [...process.execArgv, "--max-old-space-size=256", fileURLToPath(import.meta.url)];
    const [code] = await once(spawn(process.execPath, [...args, seconds, name, folder], { stdio: "inherit" }), "exit");
    if (code === 0) return rmSync(folder, { recursive: true });
    console.error(`${name} failed. Its last input is in ${folder}.`);
    process.exitCode = 1;
  });
  await Promise.all(runs);
}
