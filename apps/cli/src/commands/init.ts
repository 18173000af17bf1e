import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, WhetstoneError } from "@x/core";
import type { Outcome } from "../outcome.js";
import { shellWord } from "../print/text.js";
import { projectSchema } from "../project/keys.js";

// Relative to the built module, which lies directly in dist.
const example = new URL("../example/", import.meta.url);
const [prompt, data, schema] = ["triage.yaml", "tickets.csv", "whetstone.schema.json"] as const;

export async function run(folder: string): Promise<Outcome> {
  const created: string[] = [];
  const kept: string[] = [];
  const contents = (name: string) =>
    name === schema ? `${JSON.stringify(projectSchema(), null, 2)}\n` : readFileSync(new URL(name, example));
  for (const name of [prompt, data, "whetstone.yaml", schema]) {
    const path = join(folder, name);
    if (existsSync(path)) {
      kept.push(path);
      continue;
    }
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, contents(name), { flag: "wx" });
    } catch (cause) {
      throw new WhetstoneError("INVALID_ARGUMENT", `It cannot be written: ${messageOf(cause)}.`, {
        place: { file: path },
        cause,
      });
    }
    created.push(path);
  }
  const lines = [
    ...created.map((path) => `Wrote ${path}`),
    ...kept.map((path) => `Kept ${path}, which was there already`),
    "",
    "The example routes support messages; its rows are model-labelled. Try:",
    `  whetstone improve ${shellWord(join(folder, prompt))} --data ${shellWord(join(folder, data))}`,
  ];
  return { json: { created, kept }, text: lines.join("\n") };
}
