import type { ListOptions } from "@x/versioning";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { excerpt, paint } from "../print/text.js";

export async function run(
  prefix: string | undefined,
  flags: StoreFlags & ListOptions & { tag?: string[] },
): Promise<Outcome> {
  const { search, label, archived, tag: tags } = flags;
  const numbers = new Map<string, number>();
  const prompts = await withWhetstone(flags, async (whetstone) => {
    const found = await whetstone.prompts.list({ prefix, search, label, archived, tags });
    for (const { name, head, labels } of found) {
      for (const id of Object.values(labels).filter((each) => each !== head.id)) {
        numbers.set(id, (await whetstone.prompts.get({ name, id })).number);
      }
    }
    return found;
  });
  const width = prompts.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  const lines = prompts.map(({ name, head, labels, tags, description }) => {
    const refs = Object.entries(labels)
      .map(([label, id]) => (id === head.id ? label : `${label} is version ${numbers.get(id)}`))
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
