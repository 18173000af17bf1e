import { type Prompt, type TextSection, WhetstoneError } from "@x/core";
import { textSections } from "../../edits/sections.js";
import type { Optimizer, Proposal } from "../../search.js";
import { affords, clamp, requireCounts, smallestRace } from "../common/limits.js";
import { isMistake, probe } from "../common/probe.js";
import { openSections, withParagraph } from "../common/target.js";
import { builtInCategories, type FailureCategory, rankFailures } from "./categories.js";

export interface SectionHintsOptions {
  /** Added to the built-in categories; one of the same name replaces it. */
  readonly categories?: readonly FailureCategory[];
  /** By a section's name, the categories that concern it. A section with no scope takes any hint. */
  readonly scopes?: Readonly<Record<string, readonly string[]>>;
  /** The most hints that a section takes in one run. Default: 2. */
  readonly hintsPerSection?: number;
}

const formatConcerns = ["verbosity", "no-answer", "invalid-json", "unknown-label"];
const builtInScopes = {
  style: ["verbosity"],
  format: formatConcerns,
  "answer-format": formatConcerns,
  reasoning: ["wrong-label", "wrong-number"],
  tools: ["tool-error", "repeated-call"],
};

/** Sorts the prompt's mistakes into categories, and gives each section the hints for the most frequent that concern it. */
export function sectionHints(options: SectionHintsOptions = {}): Optimizer {
  const { categories: own = [], scopes: declared = {}, hintsPerSection = 2 } = options;
  requireCounts({ hintsPerSection });
  requireKnown(declared, [...builtInCategories([]), ...own]);
  const scopes = new Map<string | undefined, readonly string[]>(Object.entries({ ...builtInScopes, ...declared }));

  return async (search) => {
    const { best } = search;
    const sections = textSections(best);
    for (const name of Object.keys(declared)) {
      if (!sections.some((each) => each.name === name))
        search.warn(`section-hints has a scope for "${name}", which is no section of the prompt.`);
    }
    const open = openSections(search, best, "section-hints");
    if (open.length === 0 || !affords(search, "section-hints", smallestRace + 4)) return;

    const results = await probe(search, clamp(search.callsLeft / 5, 4, 60));
    const categories = new Map([...builtInCategories(search.train), ...own].map((each) => [each.name, each]));
    const ranked = rankFailures(results, [...categories.values()]);
    const given = new Set(
      ranked.map(({ hint }) => hint).filter((hint) => sections.some(({ content }) => content.includes(hint))),
    );

    // A section that declares a concern picks before those that take anything, and the system message before the user's.
    const turn = ({ name, role }: TextSection) => (scopes.has(name) ? 0 : role === "system" ? 1 : 2);
    const proposals: Proposal[] = [];
    let all: Prompt = best;
    for (const section of open.sort((a, b) => turn(a) - turn(b))) {
      const taken = [];
      for (const failure of ranked) {
        if (taken.length === hintsPerSection || given.has(failure.hint)) continue;
        if (scopes.get(section.name)?.includes(failure.name) === false) continue;
        given.add(failure.hint);
        taken.push(failure);
      }
      if (taken.length === 0) continue;
      const paragraph = taken.map(({ hint }) => hint).join("\n");
      const origin = `section-hints: ${taken.map(({ name }) => name).join(", ")} in "${section.name ?? section.role}"`;
      proposals.push({ prompt: withParagraph(best, section, paragraph), origin });
      all = withParagraph(all, textSections(all)[sections.indexOf(section)] ?? section, paragraph);
    }

    if (proposals.length === 0) {
      const mistakes = `${results.filter(isMistake).length} mistakes on ${results.length} training rows`;
      return search.warn(`section-hints found no new hint within the open sections' concerns for ${mistakes}.`);
    }
    if (proposals.length > 1) proposals.unshift({ prompt: all, origin: "section-hints: all sections" });
    await search.challenge(proposals);
  };
}

function requireKnown(scopes: Readonly<Record<string, readonly string[]>>, categories: readonly FailureCategory[]) {
  const known = new Set(categories.map(({ name }) => name));
  for (const [section, names] of Object.entries(scopes)) {
    const unknown = names.find((name) => !known.has(name));
    if (unknown === undefined) continue;
    throw new WhetstoneError("INVALID_ARGUMENT", `There is no failure category "${unknown}".`, {
      place: { field: `scopes.${section}` },
      hint: `Choose from: ${[...known].join(", ")}.`,
    });
  }
}
