import { type Prompt, type Variables, WhetstoneError } from "@x/core";
import { type Check, compileSchema, type Fault } from "@x/formats";
import { own } from "../json.js";

const mostListed = 5;

/** Refuses variables that break the prompt's `inputSchema`. A prompt without one takes any. */
export async function checkInput({ inputSchema, dotprompt }: Prompt, variables: Variables): Promise<void> {
  if (!inputSchema) return;
  // A dotprompt's schema describes its input, of which the conversation is no part.
  const faults = inputFaults(await compileSchema(inputSchema), { ...dotprompt?.defaults, ...variables }).filter(
    ({ path, keyword }) => !(dotprompt && keyword === "additionalProperties" && path[0] === "history"),
  );
  if (faults.length === 0) return;
  const listed = faults.slice(0, mostListed).map(({ path, problem }) => `"${path.join(".")}": ${problem}`);
  const more = faults.length > mostListed ? ` And ${faults.length - mostListed} more.` : "";
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    `The input does not fit the prompt's schema. ${listed.join(" ")}${more}`,
  );
}

/** A command line or a CSV cell has only text, and "3" renders as 3 does: text that fails is tried as JSON. */
export function inputFaults(check: Check, variables: Variables): Fault[] {
  const faults = check(variables);
  const parsed = faults.flatMap(({ path: [name = ""], keyword }) => {
    const value = own(variables, name);
    if (typeof value !== "string" || !["type", "enum", "const"].includes(keyword)) return [];
    try {
      const json = JSON.parse(value);
      return typeof json === "string" ? [] : [[name, json]];
    } catch {
      return [];
    }
  });
  return parsed.length > 0 ? check({ ...variables, ...Object.fromEntries(parsed) }) : faults;
}
