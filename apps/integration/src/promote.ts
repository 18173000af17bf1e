import { type Move, type Version, WhetstoneError } from "@x/core";
import type { Rollouts } from "@x/rollouts";
import { labelBaseline, type Registry } from "@x/versioning";
import type { Adapter, LabelMove } from "./adapter.js";

export interface MoveOptions {
  /** Default: `production`. */
  readonly label?: string;
  /** The id that the label must point at now, or null if it must not exist. */
  readonly expected?: string | null;
  readonly reason?: string;
  readonly author?: string;
}

export interface MoveContext {
  readonly registry: Registry;
  readonly adapter: Pick<Adapter, "objection">;
  readonly rollouts: Pick<Rollouts, "overtake">;
}

export async function promote(context: MoveContext, ref: string, given: MoveOptions = {}): Promise<LabelMove> {
  const { registry } = context;
  const { label = "production", ...options } = given;
  const version = await registry.get(ref);
  const { name, id } = version;
  refuseMistyped(label, Object.keys(await registry.labels(name)));
  const baseline = label === "production" && !options.expected ? await servedBefore(registry, version) : undefined;
  if (baseline) await labelBaseline(registry, { name, id: baseline });
  const move = await registry.setLabel(name, label, id, { ...options, expected: baseline ?? options.expected });
  if (label === "production") await registry.fastForward(name, id);
  return afterMove(context, move);
}

/** Ends the rollouts that a move has overtaken, and tells of them and of what else it may break. */
export async function afterMove({ adapter, rollouts }: MoveContext, move: Move): Promise<LabelMove> {
  const ended = move.from === move.to ? [] : await rollouts.overtake(move.name, move.ref);
  const warnings = [
    await adapter.objection(move),
    ...ended.map(
      ({ startedAt, candidate }) =>
        `This ended the ${startedAt === undefined ? "proposal" : "rollout"} of version ${candidate.number}.`,
    ),
  ];
  const warning = warnings.filter(Boolean).join(" ");
  return warning ? { ...move, warning } : move;
}

function refuseMistyped(label: string, known: readonly string[]): void {
  const meant = [...known, "production"].find((each) => each.toLowerCase() === String(label).toLowerCase());
  if (meant === undefined || meant === label || known.includes(label)) return;
  throw new WhetstoneError("INVALID_ARGUMENT", `"${label}" would be a new label beside "${meant}".`, {
    hint: `Applications that ask for "${meant}" would not get it. Write it just so, or choose another name.`,
  });
}

/** Before its first promotion a prompt serves the head of `main`. A rollback must lead to what applications were getting. */
async function servedBefore(registry: Registry, { name, id, parents }: Version): Promise<string | undefined> {
  if (!(await registry.servesHead(name))) return undefined;
  const head = await registry.get(name);
  return head.id === id ? parents[0] : head.id;
}
