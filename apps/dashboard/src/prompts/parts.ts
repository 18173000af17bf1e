import type { Prompt } from "@x/client";
import { textOf } from "../lib/format.js";
import { titleOf } from "./words.js";

/** The fields that are shown as JSON. One that a later release adds is shown under its key. */
const titles: Readonly<Record<string, string>> = {
  tools: "Tools",
  inputSchema: "Input schema",
  outputSchema: "Output schema",
  variants: "Variants for other models",
  strategy: "Reasoning strategy",
  context: "Retrieved context",
  roles: "System text by role",
  dotprompt: "Dotprompt details",
};
const syntaxes = { double: "{{name}}", single: "{name}", dotprompt: "Dotprompt", jinja: "Jinja" };

export const examplesTitle = "Examples";
export const layoutTitle = "Order and syntax";

const lines = (values: object) => Object.entries(values).map(([name, value]) => `${name}: ${textOf(value)}`);

/** All of a prompt as titled texts, so that no change can hide from a diff. */
export function partsOf({ sections, examples, settings, syntax, fieldOrder: _, ...rest }: Prompt): Map<string, string> {
  const parts = new Map<string, string>();
  const layout = sections.map((section) => {
    let title = titleOf(section);
    for (let count = 2; parts.has(title); count++) title = `${titleOf(section)} ${count}`;
    parts.set(title, "slot" in section ? `The messages in “${section.slot}”` : section.content);
    if ("slot" in section) return title;
    const pins = section.included?.map(({ name, id }) => `, included from ${name}@${id.slice(0, 10)}`) ?? [];
    return `${title}${section.frozen ? ", frozen" : ""}${pins.join("")}`;
  });
  if (examples) {
    const { pool, nearest, references } = examples;
    const texts = [
      nearest ? `Each request shows the ${nearest.count} nearest, by ${nearest.retriever}.` : [],
      references ? `${references.length} from users’ feedback, held by reference.` : [],
      pool.map(({ input, output }) => [...lines(input), `→ ${output}`].join("\n")),
    ];
    parts.set(examplesTitle, texts.flat().join("\n\n"));
  }
  if (settings) parts.set("Model settings", lines(settings).sort().join("\n"));
  for (const [key, value] of Object.entries(rest)) {
    if (value !== undefined) parts.set(titles[key] ?? key, JSON.stringify(value, null, 2));
  }
  return parts.set(layoutTitle, [...layout, `Variables are written ${syntaxes[syntax]}`].join("\n"));
}
