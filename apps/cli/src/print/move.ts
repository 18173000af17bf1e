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
  const others = new Set((await prompts.setsOf(name)).flat().map((member) => member.name));
  others.delete(name);
  const latest = await Promise.all([...others].map(async (other) => (await prompts.history(other, label))[0]));
  const beside = latest.flatMap((each) => (each?.at === move.at ? each : []));
  const lines = beside.map(
    (each) => `${each.name}@${label} is of the same set, and moved with it to ${shortId(each.to ?? "")}.`,
  );
  return {
    json: {
      name,
      label,
      version: to,
      previous: from ?? null,
      ...(beside.length > 0 && { versions: Object.fromEntries([move, ...beside].map((each) => [each.name, each.to])) }),
    },
    text: [`${name}@${label} is ${describe(to)}${before}.`, ...lines].join("\n"),
  };
}
