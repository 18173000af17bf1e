import { constants, copyFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, WhetstoneError } from "@x/core";
import type { Outcome } from "../outcome.js";
import { shellWord } from "../print/text.js";

// Relative to the built module, which lies directly in dist.
const example = new URL("../example/", import.meta.url);
const [prompt, data] = ["triage.yaml", "tickets.csv"] as const;

export async function run(folder: string): Promise<Outcome> {
  const created: string[] = [];
  const kept: string[] = [];
  for (const name of [prompt, data]) {
    const path = join(folder, name);
    if (existsSync(path)) {
      kept.push(path);
      continue;
    }
    try {
      mkdirSync(folder, { recursive: true });
      copyFileSync(new URL(name, example), path, constants.COPYFILE_EXCL);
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
