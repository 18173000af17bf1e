import { messageOf, WhetstoneError } from "../error.js";

/** `double` reads `{{name}}`; `single` reads `{name}`. Every other brace is plain text. For the others, see `dotpromptSource`. */
export type Syntax = "double" | "single" | "dotprompt" | "jinja";

export type Variables = Readonly<Record<string, unknown>>;

export interface Template {
  /** Each name once, in order of appearance. */
  readonly variables: readonly string[];
  /** The name in each placeholder, repeats included. */
  readonly placeholders: readonly string[];
  render(values: Variables): string;
}

const name = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_\u200c\u200d]*(?:[-.][\p{L}\p{M}\p{N}_]+)*`;
const placeholders = {
  double: new RegExp(String.raw`\{\{[ \t]*(${name})[ \t]*\}\}`, "u"),
  single: new RegExp(String.raw`\{(${name})\}`, "u"),
};

export function detectSyntax(texts: readonly string[]): Syntax {
  return texts.some((text) => placeholders.double.test(text)) ? "double" : "single";
}

/** Parses `text` once. Rendering is one pass: a value is never expanded again, escaped or trimmed. */
export function compileTemplate(text: string, syntax: Syntax = detectSyntax([text])): Template {
  // Splitting on a pattern with one group leaves text at even positions and names at odd ones.
  const pieces = text.split(syntax === "single" ? placeholders.single : placeholders.double);
  const literals = pieces.filter((_, at) => at % 2 === 0);
  const names = pieces.filter((_, at) => at % 2 === 1);
  const variables = [...new Set(names)];
  return {
    variables,
    placeholders: names,
    render(values) {
      let result = literals[0] as string;
      for (let at = 0; at < names.length; at++) {
        const variable = names[at] as string;
        let value = values[variable];
        if (typeof value !== "string") {
          value = lookUp(values, variable);
          if (value === undefined) requireVariables(variables, values);
          value = asText(value, variable);
        }
        result += (value as string) + literals[at + 1];
      }
      return result;
    },
  };
}

/** The value of a variable. `a.b` is the key "a.b" where there is one, otherwise field `b` of `a`. */
export function lookUp(values: Variables, variable: string): unknown {
  if (Object.hasOwn(values, variable)) return values[variable];
  let value: unknown = values;
  for (const key of variable.split(".")) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Variables)[key];
  }
  return value;
}

export function requireVariables(variables: readonly string[], values: Variables): void {
  for (const variable of variables) if (lookUp(values, variable) === undefined) throw missingFrom(variables, values);
}

function missingFrom(variables: readonly string[], values: Variables): WhetstoneError {
  const missing = variables.filter((variable) => lookUp(values, variable) === undefined);
  const quoted = (names: string[]) => names.map((each) => `"${each}"`).join(", ");
  const given = Object.keys(values).filter((name) => values[name] !== undefined);
  return new WhetstoneError("MISSING_VARIABLE", `No value was given for ${quoted(missing)}.`, {
    hint: given.length > 0 ? `The values given are ${quoted(given)}.` : undefined,
  });
}

/** A value as a prompt shows it: text as it is, anything else as JSON. */
export function asText(value: unknown, field?: string): string {
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "bigint") return String(value);
  try {
    const json = JSON.stringify(value);
    if (json === undefined) throw new TypeError(`it is of type ${typeof value}`);
    return json;
  } catch (cause) {
    throw new WhetstoneError("INVALID_ARGUMENT", `This value cannot be written as JSON: ${messageOf(cause)}.`, {
      place: { field },
      cause,
    });
  }
}
