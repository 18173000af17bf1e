import type { Variables } from "@x/core";

/** Stands in for the `Prompts` of `whetstone types`: any name, with any variables. */
export type AnyPrompts = Record<string, Variables>;

export type PromptName<Prompts> = keyof Prompts & string;

/** A known name, alone or with a label or version. */
export type PromptRef<Prompts> = PromptName<Prompts> | `${PromptName<Prompts>}@${string}`;

type NameIn<Ref> = Ref extends `${infer Name}@${string}` ? Name : Ref;

/** The variables that a source takes. Those of a file or an inline prompt are not known. */
export type VariablesFor<Prompts, Source> =
  NameIn<Source> extends infer Name extends keyof Prompts ? Prompts[Name] : Variables;

/** The arguments that follow a source: its variables, which may be left out if none is required, then `Rest`. */
export type ArgumentsFor<Prompts, Source, Rest extends unknown[] = []> =
  Record<never, never> extends VariablesFor<Prompts, Source>
    ? [variables?: VariablesFor<Prompts, Source>, ...rest: Partial<Rest>]
    : [variables: VariablesFor<Prompts, Source>, ...rest: Partial<Rest>];
