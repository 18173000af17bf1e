import type { AddOn, ModelMatch } from "../prompt.js";
import { asText, lookUp, type Variables } from "../template.js";

export function namesModel({ model, family, tier }: ModelMatch = {}): boolean {
  return (model ?? family ?? tier) !== undefined;
}

/**
 * How narrowly `match` fits a model, or undefined where it does not. Ranks compare place by place: the exact model,
 * then a family with a tier, a family, a tier, and among equals the longer words. Stored prompts rest on this order.
 */
export function rankOf({ model, family, tier }: ModelMatch, id: string): number[] | undefined {
  // The prefix names a protocol, which any family may be served over.
  const name = id.replace(/^(?:openai|anthropic|local)[\w.-]*:/, "").toLowerCase();
  const longest = (words?: string | readonly string[]) =>
    words === undefined
      ? 0
      : Math.max(-1, ...[words].flat().flatMap((word) => (hasWord(name, word) ? word.length : [])));
  const [familyLength, tierLength] = [longest(family), longest(tier)];
  if ((model ?? id) !== id || familyLength < 0 || tierLength < 0) return undefined;
  return [Number(model !== undefined), Math.sign(familyLength), Math.sign(tierLength), familyLength, tierLength];
}

/** "qwen" is a word of "qwen2.5-7b", but "gpt-4" is none of "gpt-4o", "mini" none of "gemini" and "7b" none of "1.7b". */
function hasWord(name: string, given: string): boolean {
  const word = given.toLowerCase();
  const before = /^\d/.test(word) ? /[\p{L}\d.]/u : /\p{L}/u;
  const after = /\d$/.test(word) ? /[\p{L}\d]/u : /\p{L}/u;
  for (let at = name.indexOf(word); at >= 0; at = name.indexOf(word, at + 1)) {
    if (!before.test(name.charAt(at - 1)) && !after.test(name.charAt(at + word.length))) return true;
  }
  return false;
}

/** Whether the input meets an add-on's condition. Values are read as text, since a CSV cell or `--var` has no types. */
export function inputMeets({ when: { variable, equals, contains } = {} }: AddOn, variables: Variables): boolean {
  if (variable === undefined) return true;
  const plain = (text: string) => text.normalize("NFKC").trim().toLowerCase();
  const value = plain(asText(lookUp(variables, variable) ?? "", variable));
  if (equals !== undefined) return value === plain(String(equals));
  if (contains !== undefined) return [contains].flat().some((piece) => value.includes(plain(piece)));
  return !["", "false", "0", "no", "[]", "{}"].includes(value);
}
