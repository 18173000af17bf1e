import type { ModelSettings } from "../ports/model.js";

/**
 * The settings for one input: of the prompt's labels, the `shortlist` that its examples make likeliest, each favoured by as
 * much. A label that no example has is always among them, with the chance of the last.
 */
export function shortlisted(
  settings: ModelSettings,
  chances: ReadonlyMap<string, number>,
  { shortlist: size, weight = 3 }: { shortlist?: number; weight?: number },
): ModelSettings {
  const { labels: all = [], labelBias = {} } = settings;
  const chanceOf = (label: string) => chances.get(label) ?? 0;
  const likeliest = all
    .filter((label) => chances.has(label))
    .sort((a, b) => chanceOf(b) - chanceOf(a))
    .slice(0, size);
  const labels = [...likeliest, ...all.filter((label) => !chances.has(label))];
  const biasOf = (label: string) =>
    (Object.hasOwn(labelBias, label) ? (labelBias[label] as number) : 0) +
    weight * (chances.get(label) ?? chanceOf(likeliest.at(-1) ?? ""));
  // Rounded, so that the last digits of an embedding make no other request.
  return {
    ...settings,
    labels,
    labelBias: Object.fromEntries(labels.map((label) => [label, Math.round(10 * biasOf(label)) / 10])),
  };
}
