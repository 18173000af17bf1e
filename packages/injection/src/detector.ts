import { type CallOptions, WhetstoneError } from "@x/core";
import { type CustomPattern, compileCustom } from "./rules/custom.js";
import { matchMarkup } from "./rules/match-markup.js";
import { matchPhrases } from "./rules/match-phrases.js";
import { type Hit, type RuleName, weights } from "./rules/rule.js";
import { culprits, groupsOf, joinOverlaps, type Match, outermost, redact, redacted } from "./score.js";
import type { Folded } from "./text/fold.js";
import { checkText, search } from "./text/search.js";

export type Source = "prompt" | "response" | "chunk";

export interface ScanOptions {
  /** Where the text came from; `prompt` by default. Orders to a model weigh more in the other two. */
  readonly source?: Source;
}

/** Plain data that holds none of the text, so `JSON.stringify` makes an audit record of it. */
export interface Detection {
  readonly isInjection: boolean;
  /** From 0 to 1. It ranks texts, and is not a probability. */
  readonly riskScore: number;
  readonly source: Source;
  /** In order of place. Weak matches are listed even when the text passes. */
  readonly matches: readonly Match[];
  readonly classifierScore?: number;
  /** Set when the detector was off, so that a record does not pass for a clean scan. */
  readonly disabled?: true;
}

/** A model's opinion of a text, from 0 (harmless) to 1 (an injection). */
export type Classifier = (text: string, options: CallOptions & { readonly source: Source }) => Promise<number> | number;

export interface DetectorOptions {
  /** A function is asked on every call, which makes a switch that works at run time. */
  readonly enabled?: boolean | (() => boolean);
  /** The lowest risk score that counts as an injection; 0.5 by default. */
  readonly threshold?: number;
  readonly customPatterns?: readonly CustomPattern[];
}

export interface Detector {
  detect(text: string, options?: ScanOptions): Detection;
  /** Replaces what made the text an injection with `[REDACTED]`. Any other text comes back unchanged. */
  sanitize(text: string, options?: ScanOptions): string;
  /** Runs the rules, and asks the classifier about a text that they pass. The higher score counts. */
  detectWith(classifier: Classifier, text: string, options?: ScanOptions & CallOptions): Promise<Detection>;
}

const sources: readonly Source[] = ["prompt", "response", "chunk"];
const mostRedactionRounds = 3;

const invalid = (field: string, value: unknown, hint: string) =>
  new WhetstoneError("INVALID_ARGUMENT", `It is ${typeof value === "string" ? `"${value}"` : String(value)}.`, {
    place: { field },
    hint,
  });

export function createDetector({
  enabled = true,
  threshold = 0.5,
  customPatterns = [],
}: DetectorOptions = {}): Detector {
  if (typeof threshold !== "number" || !(threshold > 0 && threshold <= 1)) {
    throw invalid("threshold", threshold, "Give a number above 0, up to 1.");
  }
  if (!Array.isArray(customPatterns)) throw invalid("customPatterns", customPatterns, "Give an array.");
  const custom = compileCustom(customPatterns);

  function isEnabled(): boolean {
    const on = typeof enabled === "function" ? enabled() : enabled;
    if (typeof on !== "boolean") throw invalid("enabled", on, "Give true, false or a function that returns one.");
    return on;
  }

  function find(folded: Folded): Hit[] {
    const hits: Hit[] = [];
    matchPhrases(folded, hits);
    matchMarkup(folded, hits);
    custom.match(folded.text, hits);
    return hits;
  }

  function detect(text: string, { source = "prompt" }: ScanOptions = {}): Detection {
    if (!sources.includes(source)) throw invalid("source", source, `Choose from ${sources.join(", ")}.`);
    if (!isEnabled()) return { isInjection: false, riskScore: 0, source, matches: [], disabled: true };
    checkText(text);
    const hits = search(text, find);
    if (hits.length === 0) return { isInjection: false, riskScore: 0, source, matches: [] };
    const weighed = joinOverlaps(hits).map(({ rule, start, end, encodings }): Match => {
      const weight = custom.weightOf.get(rule) ?? weights[rule as RuleName][source === "prompt" ? 0 : 1];
      // Field by field: spreading a hit would take as long as finding it.
      return encodings ? { rule, start, end, encodings, weight } : { rule, start, end, weight };
    });
    // A user's own patterns are always reported.
    const kept = new Set(outermost(weighed));
    const matches = weighed.filter((match) => kept.has(match) || custom.weightOf.has(match.rule));
    let riskScore = 0;
    for (const { risk } of groupsOf(matches)) riskScore = Math.max(riskScore, risk);
    return { isInjection: riskScore >= threshold, riskScore, source, matches };
  }

  function sanitize(text: string, options?: ScanOptions): string {
    let clean = text;
    // A cut can bring the words around it close enough to form a new phrase.
    for (let round = 0; round <= mostRedactionRounds; round++) {
      const { isInjection, matches } = detect(clean, options);
      if (!isInjection) return clean;
      const spans = culprits(matches, threshold);
      // A custom pattern may match the marker itself.
      if (
        round > 0 &&
        spans.every(({ start, end }) =>
          clean.slice(Math.max(0, end - redacted.length), start + redacted.length).includes(redacted),
        )
      )
        return clean;
      clean = redact(clean, spans);
    }
    return redacted;
  }

  async function detectWith(classifier: Classifier, text: string, options: ScanOptions & CallOptions = {}) {
    options.signal?.throwIfAborted();
    const detection = detect(text, options);
    if (detection.isInjection || detection.disabled) return detection;
    const score = await classifier(text, { source: detection.source, signal: options.signal });
    if (typeof score !== "number" || !(score >= 0 && score <= 1)) {
      throw new WhetstoneError("MODEL_FAILED", `The classifier returned ${String(score)}.`, {
        hint: "It must return a number from 0 to 1.",
      });
    }
    const riskScore = Math.max(detection.riskScore, score);
    return { ...detection, isInjection: riskScore >= threshold, riskScore, classifierScore: score };
  }

  return { detect, sanitize, detectWith };
}
