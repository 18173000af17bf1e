import { variablesOf } from "@x/core";
import { formatPrompt, type Use } from "@x/versioning";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { paint, shortId } from "../print/text.js";

export function run(ref: string, flags: StoreFlags & { raw?: boolean }): Promise<Outcome> {
  return withWhetstone(flags, async ({ prompts }) => {
    const { id, ...version } = await prompts.get(ref);
    const yaml = formatPrompt(version.prompt).replace(/\n$/, "");
    if (flags.raw) return { json: version.prompt, text: yaml };
    const { head: _, labels, branches, ...details } = await prompts.info(version.name);
    const here = (refs: Record<string, string>) => Object.keys(refs).filter((name) => refs[name] === id);
    const [usedBy, variables] = [await prompts.usedBy(version.name), variablesOf(version.prompt)];
    const facts = {
      message: version.message,
      author: version.author,
      date: new Date(version.createdAt).toISOString(),
      parents: version.parents.map(shortId).join(", "),
      labels: here(labels).join(", "),
      branches: here(branches).join(", "),
      description: details.description,
      tags: details.tags.join(", "),
      metadata: details.metadata && JSON.stringify(details.metadata),
      archived: details.archivedAt !== undefined && new Date(details.archivedAt).toISOString(),
      variables: variables.join(", "),
      "used by": usedBy.map(describeUse).join(`\n${" ".repeat(13)}`),
    };
    const lines = Object.entries(facts).flatMap(([key, value]) =>
      value ? `${paint("dim", key.padEnd(12))} ${value}` : [],
    );
    return {
      json: { ...details, ...version, version: id, labels: here(labels), branches: here(branches), variables, usedBy },
      text: [`${version.name}@${version.number}  ${paint("yellow", id)}`, ...lines, "", yaml].join("\n"),
    };
  });
}

function describeUse({ name, number, refs, via, pinned, current, outdated }: Use): string {
  const through = via.length > 0 ? ` through ${via.join(", ")}` : "";
  const state = outdated ? paint("red", `outdated: has ${shortId(pinned)}, not ${shortId(current)}`) : "up to date";
  return `${name}@${number} (${refs.join(", ")})${through}, ${state}`;
}
