import { hasLogic, isSlot, type Prompt } from "@x/core";
import { type Finding, finding } from "./finding.js";

const slips: readonly { pattern: RegExp; syntax?: Prompt["syntax"]; advice: string }[] = [
  { pattern: /\{\{>[^{}\n]{1,80}\}\}/u, advice: 'To include a prompt, add a section { include: "name" }.' },
  {
    pattern: /\{\{[#/^][^{}\n]{1,80}\}\}|\{%[^{}\n]{1,80}%\}/u,
    advice: "Templates have no blocks. A Jinja template needs a file that ends in .j2.",
  },
  {
    pattern: /\{\{ ?[\p{L}_][\p{L}\p{N}_.]{0,80} ?\|[^{}\n]{1,80}\}\}/u,
    advice: "Templates have no filters. A Jinja template needs a file that ends in .j2.",
  },
  {
    pattern: /\{\{\s*["'][^{}\n]{1,80}\}\}|\{\{(?=\s*$|\s*["'])/u,
    syntax: "single",
    advice: "Braces need no doubling here, as they do in LangChain's and Python's templates. Write each once.",
  },
  {
    pattern: /(?<![{$\\])\{[\p{L}_][\p{L}\p{N}_]{0,80}\}(?!\})/u,
    syntax: "double",
    advice: "This prompt's variables have two braces.",
  },
  {
    pattern: /\{\{ ?[\p{L}_][\p{L}\p{N}_]{0,80}(?: [\p{L}\p{N}_]{1,80} ?\}\}| ?\}(?!\})|$)/u,
    advice: "A variable is one word between {{ and }}.",
  },
];

/** One warning for each kind of slip in a section: a page about templates would otherwise drown the rest. */
export function templateWarnings({
  sections,
  syntax,
  variants: { overrides = [], addOns = [] } = {},
}: Prompt): Finding[] {
  if (hasLogic(syntax)) return [];
  const textsOf = (list: Prompt["sections"], path: string) =>
    list.flatMap((section, at) =>
      isSlot(section) || section.included ? [] : { field: `${path}.${at}.content`, content: section.content },
    );
  const texts = [
    ...textsOf(sections, "sections"),
    ...overrides.flatMap((override, at) => [
      ...(["system", "user"] as const).flatMap((part) =>
        override[part] ? { field: `variants.overrides.${at}.${part}`, content: override[part] } : [],
      ),
      ...textsOf(override.sections ?? [], `variants.overrides.${at}.sections`),
    ]),
    ...addOns.map(({ content }, at) => ({ field: `variants.addOns.${at}.content`, content })),
  ];
  return texts.flatMap(({ field, content }) => {
    if (content.trim() === "") return finding(field, "This section is empty.");
    const lines = content.includes("{") ? content.split("\n") : [];
    return slips.flatMap(({ pattern, advice, syntax: only = syntax }) => {
      const line = only === syntax ? lines.findIndex((text) => pattern.test(text)) : -1;
      const slip = pattern.exec(lines[line] ?? "")?.[0];
      return slip ? finding(field, `${slip} is sent as it is written. ${advice}`, line + 1) : [];
    });
  });
}

const families =
  /^o\d|^(?:chat)?gpt(?!\p{L})|(?:claude|haiku|sonnet|opus|gemini|gemma|llama|stral|mixtral|qwen|qwq|deepseek|phi|grok|command|smollm|kimi|glm|nova|granite|olmo|falcon|jamba|nemotron|minimax|sonar|hermes)(?!\p{L})/iu;

/** Overrides that would probably never apply. */
export function matchWarnings({ variants }: Prompt): Finding[] {
  return (variants?.overrides ?? []).flatMap(({ model, family = [] }, at) => {
    const field = `variants.overrides.${at}`;
    if (model?.includes(":") === false)
      return finding(`${field}.model`, `A model's id is whole, as in "openai:${model}".`);
    const words = [family].flat();
    if (words.some((word) => /^(?:openai|anthropic|local)(?::|$)/i.test(word)))
      return finding(`${field}.family`, 'A family is a word of the name after the colon, such as "gpt" or "claude".');
    return words
      .filter((word) => !families.test(word))
      .map((word) =>
        finding(
          `${field}.family`,
          `"${word}" is in the name of no well-known model. Check its spelling, unless the model is your own.`,
        ),
      );
  });
}

/** The template's slips as sentences, for a run that would otherwise send them in silence. */
export function slipWarnings(prompt: Prompt): string[] {
  return templateWarnings(prompt)
    .filter(({ place }) => place.line !== undefined)
    .map(({ problem }) => problem);
}
