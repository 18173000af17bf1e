import { canonicalJson, definePrompt, hashOf, type Prompt, WhetstoneError, withFieldOrder } from "@x/core";
import { isFields, keysOf, own } from "../json.js";
import { applyEdits, type DiffOptions, type TextEdit, textDiffer } from "./diff-text.js";
import { freshEffort, hunksOf } from "./hunks.js";

type Path = readonly (string | number)[];

/** A path leads into the first prompt, as in `["sections", 0, "content"]`. */
export type Change =
  | { readonly kind: "text"; readonly path: Path; readonly edits: readonly TextEdit[] }
  | { readonly kind: "value"; readonly path: Path; readonly before?: unknown; readonly after?: unknown }
  | {
      readonly kind: "list";
      readonly path: Path;
      readonly at: number;
      readonly remove: readonly unknown[];
      readonly insert: readonly unknown[];
    };

/** Plain data, which survives JSON. */
export interface Patch {
  /** The content hashes of the two prompts. */
  readonly from: string;
  readonly to: string;
  readonly changes: readonly Change[];
  /** Some changes are larger than they need be, because the prompts differ so much. */
  readonly coarse: boolean;
}

const proseFields = new Set<unknown>(["content", "description", "output"]);

export function createPatch(a: Prompt, b: Prompt, options: DiffOptions = {}): Patch {
  const effort = freshEffort();
  const editsOf = textDiffer(options, effort);
  function compare(before: unknown, after: unknown, path: Path): Change[] {
    if (before === after) return [];
    if (typeof before === "string" && typeof after === "string" && proseFields.has(path.at(-1))) {
      return [{ kind: "text", path, edits: editsOf(before, after) }];
    }
    if (isFields(before) && isFields(after)) {
      return keysOf(before, after).flatMap((key) => compare(own(before, key), own(after, key), [...path, key]));
    }
    if (!Array.isArray(before) || !Array.isArray(after)) return [{ kind: "value", path, before, after }];
    return hunksOf(before.map(canonicalJson), after.map(canonicalJson), effort).flatMap(({ start, end, items }) => {
      const [remove, insert] = [before.slice(start, end), items.map((item) => JSON.parse(item))];
      if (remove.length !== insert.length) return { kind: "list", path, at: start, remove, insert };
      return remove.flatMap((item, at) => compare(item, insert[at], [...path, start + at]));
    });
  }
  const [first, second] = [definePrompt(a), definePrompt(b)];
  return { from: hashOf(first), to: hashOf(second), changes: compare(first, second, []), coarse: effort.coarse };
}

/** Gives the patch's second prompt, or fails: both ends are checked by their hashes. */
export function applyPatch(prompt: Prompt, patch: Patch): Prompt {
  const first = definePrompt(prompt);
  if (hashOf(first) !== patch?.from) {
    throw new WhetstoneError("CONFLICT", "This patch was made from another prompt.", {
      hint: "To carry changes over to a different prompt, use mergePrompts.",
    });
  }
  let cause: unknown;
  try {
    const draft = JSON.parse(canonicalJson(first));
    // Last first, so that no change shifts the positions that another names.
    for (const change of patch.changes.toReversed()) apply(draft, change);
    const second = definePrompt(withFieldOrder(draft));
    if (hashOf(second) === patch.to) return second;
  } catch (error) {
    cause = error;
  }
  throw new WhetstoneError("INVALID_ARGUMENT", "This patch is damaged: it does not give the prompt that it names.", {
    hint: "Make it again with createPatch.",
    cause,
  });
}

function apply(draft: object, change: Change): void {
  const parent = change.path.slice(0, -1).reduce((at, key) => own(at, key) as object, draft);
  const key = change.path.at(-1) as string;
  const old = own(parent, key);
  let value: unknown;
  if (change.kind === "value") value = change.after;
  else if (change.kind === "text") value = applyEdits(old as string, change.edits);
  else
    value = (old as unknown[])
      .slice(0, change.at)
      .concat(change.insert, (old as unknown[]).slice(change.at + change.remove.length));
  if (value === undefined) Reflect.deleteProperty(parent, key);
  else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
}
