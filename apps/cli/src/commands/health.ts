import type { ModelFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { requireStore } from "./store/shared.js";

/** The recorder and the cache are left out: they are a running application's own. */
export async function run(flags: ModelFlags): Promise<Outcome> {
  await requireStore(flags);
  const { status, store, config, model } = await withWhetstone(flags, (whetstone) =>
    whetstone.health({ thorough: true }),
  );
  const lines = [
    `store   ${store.ok ? "ok" : (store.problem ?? "does not answer")}`,
    `config  ${config.problem ?? "ok"}`,
    `model   ${model.ok ? `${model.id} is set up; it was not called` : `cannot be set up: ${model.code}`}`,
  ];
  const failure = status === "ok" ? undefined : "Not every part is ok.";
  return { json: { status, store, config, model }, text: lines.join("\n"), failure };
}
