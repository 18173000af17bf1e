import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Runtime } from "./runtime.js";
import { need, readJson, type Source } from "./source.js";

export type TextTokenizer = Awaited<ReturnType<typeof loadTokenizer>>;

const addedToken = z.looseObject({ id: z.int(), content: z.string().min(1), special: z.boolean().optional() });
const tokenizerSchema = z.looseObject({ added_tokens: z.array(addedToken).default([]) });

/**
 * A tokenizer for which "<|im_start|>" or "[SEP]" in a text is ordinary text. The library has no switch for that, so
 * it gets each control token under an alias that no text can hold, and only `encodeTemplate` writes those.
 */
export async function loadTokenizer({ Tokenizer }: Runtime, source: Source, signal?: AbortSignal) {
  const config = await readJson(await need(source, "tokenizer_config.json", signal), z.looseObject({}));
  const definition = await readJson(await need(source, "tokenizer.json", signal), tokenizerSchema);
  const controls = definition.added_tokens.filter((token) => token.special);
  const controlIds = new Map(controls.map(({ content, id }) => [content, id]));
  const controlTexts = new Map(controls.map(({ content, id }) => [id, content]));

  const secret = randomUUID();
  const aliasOf = (control: string) => `<${secret}:control:${controlIds.get(control)}>`;
  const disguiseOf = (control: string) => `<${secret}:text:${controlIds.get(control)}>`;
  const anyDisguise = new RegExp(`<${secret}:text:(\\d+)>`, "g");
  const longestFirst = [...controlIds.keys()].sort((a, b) => b.length - a.length);
  const anyControl = new RegExp(longestFirst.map(escapeRegExp).join("|") || "(?!)", "g");

  const added_tokens = definition.added_tokens.map((token) =>
    token.special ? { ...token, content: aliasOf(token.content) } : token,
  );
  const tokenizer = new Tokenizer({ ...definition, added_tokens }, config);
  // A character outside a vocabulary that has no "unknown" token gets no id; the reference tokenizer drops it too.
  const encode = (text: string): number[] =>
    tokenizer.encode(text, { add_special_tokens: false }).ids.filter((id: number | undefined) => id !== undefined);
  const idOf = (token: string): number | undefined => controlIds.get(token) ?? tokenizer.token_to_id(token);

  return {
    config,
    encode,
    idOf,
    longestToken: (): number =>
      [...tokenizer.get_vocab().keys()].reduce((most, token) => Math.max(most, token?.length ?? 0), 1),
    /** The tokens that the model expects around any text, such as [CLS] and [SEP]. */
    frame(): { before: number[]; after: number[] } {
      const tokens = tokenizer.tokenize("a", { add_special_tokens: true });
      const inner = tokenizer.tokenize("a");
      const at = tokens.indexOf(inner[0] ?? "");
      const ids = (part: string[]) => part.flatMap((token) => idOf(token) ?? []);
      return { before: ids(tokens.slice(0, at)), after: ids(tokens.slice(at + inner.length)) };
    },
    /** Control tokens in what `render` returns count as such, except in the parts that it passed through `asText`. */
    encodeTemplate(render: (asText: (text: string) => string) => string): number[] {
      const rendered = render((text) => text.replace(anyControl, disguiseOf));
      return encode(
        rendered.replace(anyControl, aliasOf).replace(anyDisguise, (_, id) => controlTexts.get(Number(id)) ?? ""),
      );
    },
    decode(ids: readonly number[]): string {
      const visible = ids.filter((id) => !controlTexts.has(id) && tokenizer.id_to_token(id) !== undefined);
      return visible.length === 0 ? "" : tokenizer.decode(visible, { clean_up_tokenization_spaces: false });
    },
  };
}

function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
