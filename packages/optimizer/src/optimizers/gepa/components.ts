import type { Prompt } from "@x/core";
import type { RowResult } from "@x/evaluator";
import { describedParts } from "../../edits/descriptions.js";
import { promptsOf, withPrompt } from "../../program.js";
import type { Search, Subject } from "../../search.js";
import { sectionsToRewrite } from "../common/target.js";
import { reflect, reflectable, reflectOnDescriptions } from "../reflect.js";

/** What one reflection rewrites: a section of a prompt, the descriptions of its tools, or those in its schema. */
export interface Component {
  /** The same in a parent and its children. */
  readonly id: string;
  /** The prompt's name, in a program. */
  readonly step?: string;
  /** For the history. Empty for the section of a lone prompt. */
  readonly title: string;
  rewrite(mistakes: readonly RowResult[]): Promise<Subject | undefined>;
}

export function componentsOf(search: Search, subject: Subject): Component[] {
  return promptsOf(search, subject).flatMap(([name, given]) => {
    const step = search.program && name;
    // A program's prompt is rearranged only once it is rewritten, so that the others stay exactly as they were.
    const prompt = search.program ? reflectable(search, given) : given;
    const component = (
      id: string | number,
      what: string,
      rewrite: (mistakes: readonly RowResult[]) => Promise<Prompt | undefined>,
    ): Component => ({
      id: JSON.stringify([name, id]),
      step,
      title: [what, step && `"${step}"`].filter(Boolean).join(" of "),
      async rewrite(mistakes) {
        const rewritten = await rewrite(mistakes);
        return rewritten && withPrompt(search, subject, name, rewritten);
      },
    });
    const parts = search.fixedSchemas || search.section !== undefined ? [] : describedParts(given);
    return [
      ...parts.map((part) =>
        component(part, part === "tools" ? "the tools" : "the schema", (mistakes) =>
          reflectOnDescriptions(search, given, part, mistakes, step),
        ),
      ),
      ...sectionsToRewrite(search, prompt).map((section) =>
        component(section.name ?? prompt.sections.indexOf(section), "", (mistakes) =>
          reflect(search, prompt, section, mistakes, step),
        ),
      ),
    ];
  });
}

/** Chooses the component whose rewrites have passed most often, so each gets a turn and the one at fault gets most. */
export function createChooser() {
  const records = new Map<string, { passed: number; tried: number }>();
  const recordOf = ({ id }: Component) => records.get(id) ?? { passed: 0, tried: 0 };
  const chanceOf = (component: Component) => (recordOf(component).passed + 1) / (recordOf(component).tried + 2);
  return {
    choose: (components: readonly Component[]): Component | undefined =>
      components.toSorted((a, b) => chanceOf(b) - chanceOf(a))[0],
    note(component: Component, hasPassed: boolean): void {
      const { passed, tried } = recordOf(component);
      records.set(component.id, { passed: passed + Number(hasPassed), tried: tried + 1 });
    },
  };
}
