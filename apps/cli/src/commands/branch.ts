import { WhetstoneError } from "@x/core";
import type { BranchOptions } from "@x/versioning";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { paint, shortId } from "../print/text.js";

export function run(
  name: string,
  branch: string | undefined,
  flags: StoreFlags & BranchOptions & { delete?: boolean },
): Promise<Outcome> {
  const { from, author } = flags;
  if (branch === undefined && (flags.delete || from !== undefined)) {
    throw new WhetstoneError("INVALID_ARGUMENT", "Name the branch after the prompt, as in: branch triage shorter.");
  }
  return withWhetstone(flags, async ({ prompts }) => {
    const describe = async (id = "") => `version ${(await prompts.get({ name, id })).number} (${shortId(id)})`;
    if (branch === undefined) {
      const branches = await prompts.branches(name);
      const lines = Object.entries(branches).map(async ([ref, id]) => `${paint("green", ref)}  ${await describe(id)}`);
      return { json: { name, branches }, text: (await Promise.all(lines)).join("\n") };
    }
    if (flags.delete) {
      const { from: previous } = await prompts.deleteBranch(name, branch, { author });
      return {
        json: { name, branch, previous },
        text: `Deleted the branch ${branch}, which was at ${await describe(previous)}.`,
      };
    }
    const { to } = await prompts.createBranch(name, branch, { from, author });
    return { json: { name, branch, version: to }, text: `${name}@${branch} starts at ${await describe(to)}.` };
  });
}
