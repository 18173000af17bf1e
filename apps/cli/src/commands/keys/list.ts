import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";

const day = (at: number) => new Date(at).toISOString().slice(0, 10);

export async function run(flags: StoreFlags): Promise<Outcome> {
  const keys = await withWhetstone(flags, (whetstone) => whetstone.keys.list());
  const lines = keys.map(({ id, name, scopes, createdAt, revokedAt }) => {
    const state = revokedAt === undefined ? `created ${day(createdAt)}` : `revoked ${day(revokedAt)}`;
    return [id, state, scopes.join(",").padEnd(11), name].join("  ");
  });
  return { json: { keys }, text: lines.join("\n") || "There are no keys, so a server on loopback needs none." };
}
