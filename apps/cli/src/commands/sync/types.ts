import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { counted, isWhetstoneError, messageOf, WhetstoneError } from "@x/core";
import { formatTypes } from "@x/versioning";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";

export async function run(flags: StoreFlags & { out: string; label?: string }): Promise<Outcome> {
  const { out, label } = flags;
  const named = await withWhetstone(flags, async ({ prompts }) => {
    const listed = await prompts.list({ label });
    return Promise.all(
      listed.map(async ({ name, description }) => ({ ...(await prompts.get({ name, label })), description })),
    );
  });
  if (named.length === 0) {
    const problem = label ? `No prompt has the label "${label}".` : "The store has no prompts.";
    throw new WhetstoneError("NOT_FOUND", problem, { hint: "Run whetstone push first." });
  }
  await write(out, formatTypes(named));
  return {
    json: { file: out, names: named.map(({ name }) => name) },
    text: `Wrote the types of ${counted(named.length, "prompt")} to ${out}.`,
  };
}

async function write(file: string, text: string): Promise<void> {
  const place = { file };
  try {
    const old = await readFile(file, "utf8").catch((error) => (error.code === "ENOENT" ? "" : Promise.reject(error)));
    if (old === text) return;
    if (old !== "" && !old.includes(text.slice(0, text.indexOf("\n")))) {
      throw new WhetstoneError("INVALID_ARGUMENT", "This command did not write that file.", {
        place,
        hint: "Choose another with --out.",
      });
    }
    await mkdir(dirname(file), { recursive: true });
    await writeFile(`${file}.${process.pid}.tmp`, text);
    await rename(`${file}.${process.pid}.tmp`, file);
  } catch (cause) {
    if (isWhetstoneError(cause)) throw cause;
    throw new WhetstoneError("INVALID_ARGUMENT", `The file cannot be written: ${messageOf(cause)}.`, { place, cause });
  }
}
