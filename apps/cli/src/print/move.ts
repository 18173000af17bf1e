import type { Whetstone } from "@x/integration";
import type { Move } from "@x/versioning";
import type { Outcome } from "../outcome.js";
import { shortId } from "./text.js";

export async function moveOutcome({ prompts }: Whetstone, { name, ref: label, from, to }: Move): Promise<Outcome> {
  const versions = await prompts.log(name);
  const describe = (id?: string) =>
    `version ${versions.find((version) => version.id === id)?.number} (${shortId(id ?? "")})`;
  const before = from === undefined || from === to ? "" : `; it was ${describe(from)}`;
  return {
    json: { name, label, version: to, previous: from ?? null },
    text: `${name}@${label} is ${describe(to)}${before}.`,
  };
}
