import type { LogOptions, Registry } from "@x/versioning";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { excerpt, paint, shortId } from "../print/text.js";

type Flags = StoreFlags & LogOptions & { label?: string; moves?: boolean };

const when = (time: number) => new Date(time).toISOString().slice(0, 16).replace("T", " ");
const line = (...cells: unknown[]) => cells.filter(Boolean).join("  ");

export function run(name: string, flags: Flags): Promise<Outcome> {
  const list = flags.moves || flags.label !== undefined ? listMoves : listVersions;
  return withWhetstone(flags, ({ prompts }) => list(prompts, name, flags));
}

async function listVersions(prompts: Registry, name: string, { branch, limit }: Flags): Promise<Outcome> {
  const versions = await prompts.log(name, { branch, limit });
  const lines = versions.map(({ number, id, createdAt, branches, labels, author, message }) => {
    const refs = [...branches, ...labels].join(", ");
    const marks = refs && paint("green", `(${refs})`);
    return line(
      String(number).padStart(3),
      paint("yellow", shortId(id)),
      when(createdAt),
      marks,
      author,
      message && excerpt(message, 100),
    );
  });
  return { json: { name, versions }, text: lines.join("\n") };
}

async function listMoves(prompts: Registry, name: string, { label, limit }: Flags): Promise<Outcome> {
  const moves = (await prompts.history(name, label)).slice(0, limit);
  const numbers = new Map((await prompts.log(name)).map(({ id, number }) => [id, number]));
  const lines = moves.map(({ at, ref, from = "", to = "", rollback, author, reason }) => {
    const step = `${numbers.get(from) ?? "none"} → ${numbers.get(to) ?? "none"}`;
    return line(when(at), paint("green", ref), step, rollback && "rollback", author, reason && excerpt(reason, 100));
  });
  return { json: { name, moves }, text: lines.join("\n") || `"${name}" has never had a label "${label}".` };
}
