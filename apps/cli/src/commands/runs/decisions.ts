import type { ImprovementDecision } from "@x/core";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { paint } from "../../print/text.js";
import { moreLines, type PageFlags, timeOf } from "./print.js";

const none =
  "Nothing was decided yet. A worker decides about the prompts in use after: whetstone config --set improvement.enabled=true";

export async function run(name: string | undefined, flags: PageFlags): Promise<Outcome> {
  const { limit, cursor } = flags;
  const { items, next } = await withWhetstone(flags, ({ improvements }) =>
    improvements.decisions({ name, limit, cursor }),
  );
  return { json: { decisions: items, next }, text: [...items.flatMap(linesOf), ...moreLines(next)].join("\n") || none };
}

function linesOf({ at, name, action, reason, run, rollout, rows }: ImprovementDecision): string[] {
  const details = [
    run && `run ${run}`,
    rollout && `rollout ${rollout}`,
    rows &&
      `rows: ${rows.used} used, ${rows.injections} injections, ${rows.overUserShare} over a user's share, ${rows.incomplete} incomplete, ${rows.overLimit} over the limit`,
  ];
  return [
    `${timeOf(at)} ${name}, ${action}: ${reason}`,
    ...details.flatMap((line) => (line ? paint("dim", `    ${line}`) : [])),
  ];
}
