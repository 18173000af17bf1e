import { limits, type Variables, WhetstoneError } from "@x/core";
import { createDetector, type Detector, type Source } from "@x/injection";
import type { ServingConfig } from "./config.js";
import type { Flag } from "./types.js";

type Screening = ServingConfig["screening"];

/** Sees each injection with the value that holds it, and says whether it has had its flag already. */
export type IsKnown = (text: string, value: unknown) => boolean;

interface Screened {
  readonly isKnown?: IsKnown;
  /** It was retrieved or came from a tool, so it has no business giving orders at all. */
  readonly isChunk?: boolean;
}

const detectors = new WeakMap<Screening, Detector>();

/** Screens every text in a piece of JSON, and adds one flag if any is an injection. Unless it redacts, `value` comes back. */
export function screen<T>(
  value: T,
  field: string,
  screening: Screening,
  flags: Flag[],
  { isKnown, isChunk }: Screened = {},
): T {
  const [action, source]: [string, Source] =
    isChunk || field.startsWith("input.")
      ? [screening.input, isChunk ? "chunk" : "prompt"]
      : [screening.output, "response"];
  if (action === "off") return value;
  const detector =
    detectors.get(screening) ?? createDetector({ threshold: screening.threshold, customPatterns: screening.patterns });
  detectors.set(screening, detector);
  let flag: Flag | undefined;

  function visit(part: unknown, depth: number): unknown {
    if (typeof part === "string") {
      const { isInjection, riskScore, matches } = detector.detect(part, { source });
      if (!isInjection || isKnown?.(part, value)) return part;
      if (!flag || riskScore > flag.riskScore)
        flag = { field, riskScore, rules: [...new Set(matches.map(({ rule }) => rule))] };
      return action === "redact" ? detector.sanitize(part, { source }) : part;
    }
    if (typeof part !== "object" || part === null) return part;
    if (depth >= limits.nestingDepth) {
      const problem = `A value is nested more than ${limits.nestingDepth} levels deep.`;
      throw new WhetstoneError("LIMIT_EXCEEDED", problem, { place: { field } });
    }
    if (Array.isArray(part)) return part.map((item) => visit(item, depth + 1));
    return Object.fromEntries(Object.entries(part).map((pair) => pair.map((each) => visit(each, depth + 1))));
  }

  const clean = visit(value, 0) as T;
  if (!flag) return value;
  flags.push(flag);
  return action === "redact" ? clean : value;
}

/** The variables that redaction changed, if any. */
export function screenInput(
  input: Variables,
  screening: Screening,
  flags: Flag[],
  trusted: readonly string[] = [],
  { isKnown, chunks }: { isKnown?: IsKnown; chunks?: string } = {},
) {
  let redacted: Variables | undefined;
  for (const name of Object.keys(input)) {
    if (trusted.includes(name) || screening.trusted.includes(name)) continue;
    const clean = screen(input[name], `input.${name}`, screening, flags, { isKnown, isChunk: name === chunks });
    if (!Object.is(clean, input[name])) redacted = { ...redacted, [name]: clean };
  }
  return redacted;
}

export function blocked({ field, rules }: Flag): WhetstoneError {
  return new WhetstoneError("INJECTION_BLOCKED", `It looks like a prompt injection (${rules.join(", ")}).`, {
    place: { field },
  });
}
