import { WhetstoneError } from "@x/core";
import { shown } from "./scorer.js";

export interface Term {
  readonly weight?: number;
  readonly name: string;
  readonly argument?: string;
}

/** `STEP | STEP | 2*TERM + TERM >= THRESHOLD` */
export interface Spec {
  readonly steps: readonly Term[];
  readonly terms: readonly Term[];
  readonly threshold?: number;
}

const number = String.raw`(?:\d+(?:\.\d+)?|\.\d+)`;
const end = String.raw`(?= (?:\||\+|>=) |$)`;
const head = new RegExp(String.raw`^(?:(?<weight>${number}) ?\* ?)?(?:(?<name>[a-z][a-z\d-]+)(?::|${end}))?`);
const quotedArgument = new RegExp(String.raw`^(["'])(.*?)\1${end}`, "s");
const bareArgument = new RegExp(`^.*?${end}`, "s");

/** An operator has a space on each side. An argument that holds one goes in quotes, within which nothing is escaped. */
export function parseSpec(text: string): Spec {
  const refuse = (problem: string): never => {
    throw new WhetstoneError("INVALID_ARGUMENT", `The scorer ${shown(text)} ${problem}.`, {
      hint: 'The form is "STEP | 2*NAME + NAME:ARGUMENT >= 0.8". Put quotes around an argument that holds " | ", " + " or " >= ".',
    });
  };
  const steps: Term[] = [];
  const terms: Term[] = [];
  let rest = text.trim();
  for (;;) {
    const { 0: start = "", groups: { weight, name } = {} } = head.exec(rest) ?? { 0: "" };
    rest = rest.slice(start.length);
    const inQuotes = quotedArgument.exec(rest);
    const written = inQuotes?.[0] ?? bareArgument.exec(rest)?.[0] ?? "";
    const argument = inQuotes?.[2] ?? written.trim();
    if (argument === "" && (name === undefined || start.endsWith(":"))) refuse("lacks a name or an argument");
    // Whatever has no name is a path, or a mistake that the caller reports.
    const term = {
      weight: weight === undefined ? undefined : Number(weight),
      name: name ?? argument,
      argument: (name && argument) || undefined,
    };
    const [operator = ""] = /^ \S+ /.exec(rest.slice(written.length)) ?? [];
    rest = rest.slice(written.length + operator.length).trimStart();

    if (operator === " | " && (terms.length > 0 || weight)) refuse("has a step after a weight or a sum");
    (operator === " | " ? steps : terms).push(term);
    if (operator === "") return { steps, terms };
    if (operator !== " >= ") continue;
    if (!new RegExp(`^${number}$`).test(rest)) refuse('needs a number after " >= ", and nothing more');
    return { steps, terms, threshold: Number(rest) };
  }
}
