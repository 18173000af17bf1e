import { isSlot, isWhetstoneError, type Prompt, type PromptDetails } from "@x/core";
import { isLooseKey, plainDetails } from "../files/details.js";
import type { PromptEntry } from "../files/entries.js";
import type { StandIn } from "../includes/resolve-includes.js";
import type { Registry } from "../registry.js";
import { contentPrint } from "./lock-file.js";

export type Fields = Record<string, unknown>;

/** Resolves each include to the version that `prompt` was made with, though the included prompt may have moved on. */
export function asPinnedIn(registry: Registry, prompt: Prompt): StandIn {
  const pins = prompt.sections.flatMap((section) => (isSlot(section) ? [] : (section.included?.[0] ?? [])));
  return async (include) => {
    const [name, ref] = include.split("@");
    const pin = pins.find((each) => each.name === name && each.ref === ref);
    // An include whose label is gone could not be pushed again.
    await registry.get(include);
    return pin && registry.get({ name: pin.name, id: pin.id });
  };
}

/** A stored prompt's sections as a file would give them: as includes, unless what they name is gone. */
export async function sectionsToWrite(
  registry: Registry,
  prompt: Prompt,
  entry?: PromptEntry,
): Promise<readonly object[]> {
  const sources = prompt.sections.map((section) => (isSlot(section) ? undefined : section.included?.[0]));
  for (const statesRole of [false, true]) {
    const sections = prompt.sections.flatMap((section, at): object[] => {
      const pin = sources[at];
      if (!pin || isSlot(section)) return [section];
      if (sources[at - 1]?.id === pin.id) return [];
      const { at: _, ...known } =
        entry?.prompt.includes?.find(({ include }) => include.split("@")[0] === pin.name) ?? {};
      return [
        { include: pin.ref ? `${pin.name}@${pin.ref}` : pin.name, ...(statesRole && { role: section.role }), ...known },
      ];
    });
    const whole = await registry
      .resolveIncludes({ ...prompt, sections } as Prompt, asPinnedIn(registry, prompt))
      .catch((error) => {
        // The pinned text is then written out, which needs no other prompt.
        if (!isWhetstoneError(error)) throw error;
      });
    if (whole && contentPrint(whole) === contentPrint(prompt)) return sections;
  }
  return prompt.sections;
}

/** The fields of a file for a prompt, in the style of the `old` ones where they allow it. */
export function fieldsFor(prompt: Prompt, sections: readonly object[], details: PromptDetails, old: Fields): Fields {
  const { syntax, sections: _, fieldOrder: __, examples, ...rest } = prompt;
  const { description, tags, metadata = {} } = plainDetails(details);
  const standsLoose = ([key]: [string, unknown]) => isLooseKey(key) && Object.hasOwn(old, key);
  const nested = Object.entries(metadata).filter((each) => !standsLoose(each));
  const texts = sections.map((section) => (section as Fields).content).join("\n");
  const isEvident =
    syntax === "double" ? /\{\{\s*\p{L}+\s*\}\}/u.test(texts) : syntax === "single" && !texts.includes("{{");
  const fields = {
    $schema: old.$schema,
    name: old.name,
    description,
    tags,
    ...Object.fromEntries(Object.entries(metadata).filter(standsLoose)),
    metadata: nested.length > 0 ? Object.fromEntries(nested) : undefined,
    syntax: isEvident && !old.syntax ? undefined : syntax,
    ...bodyOf(sections as Fields[], old),
    ...rest,
    examples: examples && Object.keys(examples).length === 1 ? examples.pool : examples,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

function bodyOf(sections: readonly Fields[], old: Fields): Fields {
  const shape = sections
    .map((section) => (Object.keys(section).length === 2 && section.content ? section.role : "?"))
    .join();
  const listKey = ["sections", "messages"].find((key) => key in old);
  if (!listKey && shape === "user") return { template: sections[0]?.content };
  if (!listKey && shape === "system,user") return { system: sections[0]?.content, template: sections[1]?.content };
  return {
    [listKey ?? "messages"]: sections.map(({ content, ...marks }) =>
      content === undefined ? marks : { ...marks, content },
    ),
  };
}
