import { messageOf, WhetstoneError } from "@x/core";
import { acceptedAnswers, bestOf } from "./accepted.js";
import { type Scorer, scorerOf, shown } from "./scorer.js";
import { withinTime } from "./within-time.js";

/** Reads `/pattern/flags`, or a bare pattern in Unicode mode where it is valid there. */
export function regexOf(pattern: string | RegExp): RegExp {
  if (typeof pattern !== "string") return new RegExp(pattern.source, pattern.flags.replace(/[gy]/g, ""));
  const [, source = pattern, flags = ""] = /^\/(.+)\/([imsu]*)$/s.exec(pattern) ?? [];
  try {
    return new RegExp(source, flags.includes("u") ? flags : `${flags}u`);
  } catch {
    // Unicode mode refuses harmless escapes such as "\-".
    return compileRegex(source, flags);
  }
}

export function compileRegex(source: string, flags = ""): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (cause) {
    throw new WhetstoneError("INVALID_ARGUMENT", `${messageOf(cause)}.`, { hint: "Use JavaScript's syntax.", cause });
  }
}

export function matches(regex: RegExp, text: string): boolean {
  return withinTime(`The pattern ${shown(regex.source)}`, () => regex.test(text));
}

/** 1 when the output matches `pattern`. Without one, each row's answer is its pattern. */
export function regexMatch(pattern?: string | RegExp): Scorer {
  const fixed = pattern === undefined ? undefined : regexOf(pattern);
  return scorerOf(fixed ? `regex:${fixed}` : "regex", { needsExpected: !fixed }, ({ output, expected }) =>
    bestOf(fixed ? [fixed] : acceptedAnswers(expected).map(regexOf), (regex) => {
      return matches(regex, output) ? { score: 1 } : { score: 0, reason: `The answer should match ${regex}.` };
    }),
  );
}
