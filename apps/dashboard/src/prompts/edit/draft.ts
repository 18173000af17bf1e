import type { Prompt } from "@x/client";

/** An edit under way. Its prompts are as they are stored, so users' examples are in it only as references. */
export interface Draft {
  /** The version whose contents it began with. */
  readonly from: number;
  readonly branch: string;
  /** The head of the branch, as the editor last saw it. */
  readonly parent: number;
  readonly base: Prompt;
  readonly prompt: Prompt;
  readonly message: string;
  /** What stands in the fields that take JSON, while it is none. */
  readonly unparsed?: Readonly<Record<string, string | undefined>>;
}

/** The order of keys means nothing, except among the `properties` of a schema. */
const sorted = (key: string, value: unknown) =>
  key !== "properties" && isObject(value) && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

export const same = (a: unknown, b: unknown) => JSON.stringify(a, sorted) === JSON.stringify(b, sorted);

export function withSettings(prompt: Prompt, settings: NonNullable<Prompt["settings"]>): Prompt {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return { ...prompt, settings: given.length > 0 ? Object.fromEntries(given) : undefined };
}

/** A prompt with no variable is stored as `single` for want of a choice, so its first variable may be of either kind. */
export const isSyntaxOpen = ({ syntax, sections, variants }: Prompt) =>
  syntax === "single" && !variants && sections.every((each) => "slot" in each || !/\{\s*[\p{L}_]/u.test(each.content));

/** The draft's prompt as the server should read it. */
export const toSend = ({ base, prompt }: Draft) => ({
  ...prompt,
  syntax: isSyntaxOpen(base) ? undefined : prompt.syntax,
});

export const isUnparsed = ({ unparsed = {} }: Draft) => Object.values(unparsed).some((text) => text !== undefined);
