import { stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import { describePlace } from "@x/core";
import { type CommitOptions, type Finding, readPromptDetails } from "@x/versioning";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { shortId } from "../print/text.js";

type Flags = StoreFlags &
  Pick<CommitOptions, "message" | "author" | "branch" | "description"> & { name?: string; tag?: string[] };

export async function run(file: string, flags: Flags): Promise<Outcome> {
  // A pipe can be read only once, and the commit reports a file that cannot be read.
  const kind = await stat(file).catch(() => undefined);
  const own = kind?.isFile() ? await readPromptDetails(file) : undefined;
  const { name = own?.name ?? basename(file, extname(file)), message, author, branch } = flags;
  const { description = own?.description, tag: tags = own?.tags } = flags;
  const warnings: Finding[] = [];
  const { id, number } = await withWhetstone(flags, (whetstone, status) => {
    function onWarning(warning: Finding) {
      warnings.push(warning);
      // The line counts within its field, so the field comes first.
      const { field, line } = warning.place;
      status.warn(`${describePlace({ file, field })}${line ? `, its line ${line}` : ""}: ${warning.problem}`);
    }
    return whetstone.commit(
      name,
      { file },
      { message, author, branch, description, tags, metadata: own?.metadata, onWarning },
    );
  });
  const text = `${name}${branch ? `@${branch}` : ""} is at version ${number} (${shortId(id)}).`;
  return { json: { name, version: id, number, warnings }, text };
}
