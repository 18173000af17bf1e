import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { excerpt, paint, shortId } from "../print/text.js";

export async function run(name: string, flags: StoreFlags): Promise<Outcome> {
  const versions = await withWhetstone(flags, (whetstone) => whetstone.prompts.log(name));
  const lines = versions.map(({ number, id, createdAt, branches, labels, author, message }) => {
    const refs = [...branches, ...labels].join(", ");
    const when = new Date(createdAt).toISOString().slice(0, 16).replace("T", " ");
    const cells = [
      String(number).padStart(3),
      paint("yellow", shortId(id)),
      when,
      refs && paint("green", `(${refs})`),
      author,
      message && excerpt(message, 100),
    ];
    return cells.filter(Boolean).join("  ");
  });
  return { json: { name, versions }, text: lines.join("\n") };
}
