import { type Message, WhetstoneError } from "@x/core";
import type { Source } from "@x/rag";
import { contextWriter } from "@x/rag";
import { languageOf, say, type Wording } from "../language.js";
import { phrases } from "../phrases.js";
import { type Strategy, strategyOf } from "../strategies.js";
import { requestCounter } from "../tokenizer.js";
import { type Dropped, droppedFrom, fit, type Optional } from "./fit.js";
import type { BuildOptions } from "./options.js";

export interface BuiltPrompt {
  readonly messages: readonly Message[];
  /** Of the whole request. Present when a tokenizer was given. */
  readonly tokens?: number;
  /** What `[Source N]` stands for: the passages that were sent, by N. `checkCitations` of `@x/rag` takes its values. */
  readonly sources: Readonly<
    Record<number, Pick<Source, "number" | "id" | "label"> & { readonly index: number; readonly source?: string }>
  >;
  readonly dropped: readonly Dropped[];
}

export interface Assembler {
  readonly strategy: Strategy;
  say(wording: Wording): string;
  /** `wording`, followed by the request for a final answer. */
  closing(wording?: Wording): string;
  /** The request in which `cue` follows the question, and `turns` follow that. Neither is ever dropped. */
  assemble(cue: string, turns?: readonly Message[]): BuiltPrompt;
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter((part) => part && part.trim() !== "").join("\n\n");
}

/** Every request of every strategy is made here, from the text that changes least to the text that changes most. */
export function createAssembler(options: BuildOptions): Assembler {
  const { question, tokenizer, maxInputTokens = Infinity, context = [], history = [] } = options;
  if (maxInputTokens !== Infinity && !tokenizer) {
    throw new WhetstoneError("INVALID_ARGUMENT", "A budget of tokens needs a tokenizer.", {
      hint: "Pass tokenizer: { count(text) }, such as resolveTokenizer of @x/models gives.",
    });
  }
  const strategy = strategyOf(options.strategy);
  const language = languageOf(options.language);
  const words = (wording: Wording) => say(wording, language);
  const isForeign = language.code !== "en" && language.code !== "ar";
  const respondIn = language.code === "ar" ? phrases.respondInArabic : `Respond in ${language.name}.`;
  const system = paragraphs(
    ...callersText(options, words),
    words(strategy.instruction),
    options.language !== undefined && respondIn,
    options.persona?.trim() && `${words(phrases.persona)} ${options.persona}`,
    options.audience?.trim() && `${words(phrases.audience)} ${options.audience}`,
  );

  const passages = [context]
    .flat()
    .map((each, index) =>
      typeof each === "string" ? { text: each, index } : { text: each.text, source: each.source, index },
    )
    .filter(({ text }) => text.trim() !== "");
  const all: Optional = { passages, history };
  const { quote, label, section } = contextWriter();
  const count = tokenizer && requestCounter(tokenizer, options.framing);

  function messagesOf(kept: Optional, cue: string, turns: readonly Message[]): Message[] {
    const shown = kept.passages.map(({ text, source, index }) => ({ text, id: source, number: index + 1 }));
    const asked =
      shown.length === 0
        ? question
        : [words(phrases.context), section(shown), `${words(phrases.question)}\n${quote(question)}`].join("\n\n");
    return [
      { role: "system", content: system },
      ...kept.history,
      { role: "user", content: paragraphs(asked, cue) },
      ...turns,
    ];
  }

  return {
    strategy,
    say: words,
    closing: (wording) =>
      paragraphs(wording && words(wording), words(phrases.close) + (isForeign ? ` ${phrases.keepMarker}` : "")),
    assemble(cue, turns = []) {
      const size = (kept: Optional) => count?.(messagesOf(kept, cue, turns));
      const kept = fit(all, (each) => (size(each) ?? 0) <= maxInputTokens);
      const tokens = size(kept);
      if (tokens !== undefined && tokens > maxInputTokens) {
        throw new WhetstoneError(
          "BUDGET_TOO_SMALL",
          `With no context and no history the request takes ${tokens} tokens, and the budget is ${maxInputTokens}.`,
          {
            hint: `Raise maxInputTokens, or shorten the ${turns.length > 0 ? "steps" : "question or the instructions"}.`,
          },
        );
      }
      const sources = Object.fromEntries(
        kept.passages.map(({ index, source }) => [
          index + 1,
          { index, source, number: index + 1, id: source, label: label(source) },
        ]),
      );
      return { messages: messagesOf(kept, cue, turns), tokens, sources, dropped: droppedFrom(all, kept) };
    },
  };
}

function callersText(options: BuildOptions, words: (wording: Wording) => string): (string | false | undefined)[] {
  const { instructions, guardrails = [], tools = [], citations } = options;
  const list = (heading: Wording, items: readonly string[]) =>
    items.length > 0 && [words(heading), ...items.map((item) => `- ${item}`)].join("\n");
  const described = tools.map(
    ({ name, description, parameters }) =>
      `${name}${description ? `: ${description}` : ""}\n  ${JSON.stringify(parameters)}`,
  );
  return [
    instructions,
    list(phrases.guardrails, guardrails),
    list(phrases.tools, described),
    tools.length > 0 && words(phrases.toolForm),
    citations && words(phrases.cite),
  ];
}
