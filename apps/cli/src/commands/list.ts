import type { ListOptions } from "@x/versioning";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { excerpt, paint, shortId } from "../print/text.js";

export async function run(
  prefix: string | undefined,
  flags: StoreFlags & ListOptions & { tag?: string[] },
): Promise<Outcome> {
  const { search, label, archived, tag: tags } = flags;
  const prompts = await withWhetstone(flags, (whetstone) =>
    whetstone.prompts.list({ prefix, search, label, archived, tags }),
  );
  const width = prompts.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  const lines = prompts.map(({ name, head, labels, tags, description }) => {
    const refs = Object.entries(labels)
      .map(([label, id]) => (id === head.id ? label : `${label} is ${shortId(id)}`))
      .join(", ");
    const cells = [
      name.padEnd(width),
      `version ${head.number}`,
      refs && paint("green", `(${refs})`),
      paint("dim", tags.map((tag) => `#${tag}`).join(" ")),
      description && excerpt(description, 60),
    ];
    return cells.filter(Boolean).join("  ");
  });
  return { json: { prompts }, text: lines.join("\n") || "No prompts were found." };
}
