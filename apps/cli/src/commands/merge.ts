import { counted, WhetstoneError } from "@x/core";
import { type Conflict, type MergeOptions, readPromptFile } from "@x/versioning";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { excerpt, paint, shellWord, shortId } from "../print/text.js";

type Flags = StoreFlags & MergeOptions & { ours?: string[]; theirs?: string[]; file?: string };

export async function run(name: string, from: string, flags: Flags): Promise<Outcome> {
  const { into = "main", prefer, expected, message, author, ours = [], theirs = [], file } = flags;
  const twice = ours.find((path) => theirs.includes(path));
  if (twice) throw new WhetstoneError("INVALID_ARGUMENT", `"${twice}" is given to both --ours and --theirs.`);
  const resolutions = Object.fromEntries([
    ...ours.map((path) => [path, "ours"]),
    ...theirs.map((path) => [path, "theirs"]),
  ]);
  const prompt = file === undefined ? undefined : await readPromptFile(file);
  const result = await withWhetstone(flags, ({ prompts }) =>
    prompts.merge(name, from, { into, prefer, resolutions, prompt, expected, message, author }),
  );
  if (result.status === "conflict") {
    const advice =
      "Settle each with --ours PATH or --theirs PATH, all with --prefer SIDE, or give the result as --file FILE.";
    return {
      json: { name, ...result },
      text: result.conflicts.map((conflict) => describe(conflict, into, from)).join("\n\n"),
      failure: `${counted(result.conflicts.length, "conflict")}; nothing was merged. ${advice}`,
    };
  }
  const { id, number } = result.version;
  const how = { "up-to-date": "Nothing to merge", "fast-forward": "Fast-forwarded", merged: "Merged" }[result.status];
  return {
    json: { name, status: result.status, version: id, number, conflicts: [] },
    text: `${how}: ${name}@${into} is at version ${number} (${shortId(id)}).`,
  };
}

function describe({ path, kind, base, ours, theirs, problem }: Conflict, into: string, from: string): string {
  const heading = paint("bold", shellWord(path));
  if (problem) return `${heading}\n${problem}`;
  function shown(value: unknown): string {
    if (kind === "text") return String(value);
    return `${value === undefined ? "(absent)" : excerpt(JSON.stringify(value), 400)}\n`;
  }
  return `${heading}\n<<<<<<< ours (${into})\n${shown(ours)}||||||| base\n${shown(base)}=======\n${shown(theirs)}>>>>>>> theirs (${from})`;
}
