import type { Whetstone } from "@x/integration";
import type { Outcome } from "../outcome.js";
import type { Status } from "./status.js";
import { shortId } from "./text.js";

type Move = Awaited<ReturnType<Whetstone["promote"]>>;

export async function moveOutcome({ prompts }: Whetstone, move: Move, status: Status): Promise<Outcome> {
  const { name, ref: label, from, to, warning } = move;
  if (warning) status.warn(warning);
  const versions = await prompts.log(name);
  const describe = (id?: string) =>
    `version ${versions.find((version) => version.id === id)?.number} (${shortId(id ?? "")})`;
  const before = from === undefined || from === to ? "" : `; it was ${describe(from)}`;
  return {
    json: { name, label, version: to, previous: from ?? null },
    text: `${name}@${label} is ${describe(to)}${before}.`,
  };
}
