import {
  definePrompt,
  isWhetstoneError,
  type JsonSchema,
  optionalVariables,
  type Prompt,
  type PromptDetails,
  type PromptInput,
  variablesOf,
} from "@x/core";
import { type Check, compileSchema } from "@x/formats";
import { isFields, own } from "../json.js";
import { inputFaults } from "./check-input.js";
import { type Finding, finding } from "./finding.js";
import { matchWarnings, templateWarnings } from "./slips.js";

export interface Validation {
  readonly valid: boolean;
  /** Each of these stops a commit. */
  readonly errors: readonly Finding[];
  /** Allowed, but seldom meant. */
  readonly warnings: readonly Finding[];
}

/**
 * Never throws for a bad prompt. A fault in its shape is the only error reported, since the other checks need the shape.
 * @param details Given, a missing description is warned of. A commit gives none, as most commits keep the one there is.
 */
export async function validatePrompt(
  input: PromptInput,
  details?: Pick<PromptDetails, "description">,
): Promise<Validation> {
  let prompt: Prompt;
  try {
    prompt = definePrompt(input);
  } catch (error) {
    if (!isWhetstoneError(error)) throw error;
    return { valid: false, errors: [{ problem: error.problem, place: error.place ?? {} }], warnings: [] };
  }
  const errors: Finding[] = [];
  async function compile(schema: JsonSchema | undefined, field: string): Promise<Check | undefined> {
    try {
      return schema && (await compileSchema(schema));
    } catch (error) {
      if (!isWhetstoneError(error) || error.code === "RUNTIME_MISSING") throw error;
      errors.push(finding([field, error.place?.field].filter(Boolean).join("."), error.problem));
      return undefined;
    }
  }
  const checkInput = await compile(prompt.inputSchema, "inputSchema");
  const checkOutput = await compile(prompt.outputSchema, "outputSchema");
  const toolNames = new Set<string>();
  for (const [at, { name, parameters }] of (prompt.tools ?? []).entries()) {
    if (toolNames.has(name)) errors.push(finding(`tools.${at}.name`, `Two tools are named "${name}".`));
    toolNames.add(name);
    await compile(parameters, `tools.${at}.parameters`);
  }
  const warnings = [
    ...templateWarnings(prompt),
    ...matchWarnings(prompt),
    ...exampleWarnings(prompt, checkInput, checkOutput),
  ];
  if (details && !details.description?.trim()) warnings.push(finding("description", "The prompt has no description."));
  if (checkInput && !prompt.includes) {
    const { properties, additionalProperties, patternProperties, type = "object" } = prompt.inputSchema ?? {};
    if (![type].flat().includes("object")) errors.push(finding("inputSchema.type", 'The variables are an "object".'));
    const closed = additionalProperties === false && !patternProperties;
    const declared = isFields(properties) ? Object.keys(properties) : [];
    const covers = (name: string, variable: string) => variable === name || variable.startsWith(`${name}.`);
    for (const variable of properties || closed ? variablesOf(prompt) : []) {
      if (declared.some((name) => covers(name, variable)) || optionalVariables(prompt).includes(variable)) continue;
      const problem = `The schema ${closed ? "forbids" : "does not describe"} the variable "${variable}".`;
      (closed ? errors : warnings).push(finding("inputSchema.properties", problem));
    }
    for (const name of declared.filter((each) => !variablesOf(prompt).some((variable) => covers(each, variable)))) {
      warnings.push(finding(`inputSchema.properties.${name}`, `The prompt has no variable "${name}".`));
    }
  }
  return { valid: errors.length === 0, errors, warnings };
}

/** The first example that breaks each schema. */
function exampleWarnings({ examples }: Prompt, checkInput?: Check, checkOutput?: Check): Finding[] {
  const found: { input?: Finding; output?: Finding } = {};
  for (const [at, { input, output }] of (examples?.pool ?? []).entries()) {
    // An example needs only the variables of the last user message.
    const fault =
      checkInput && inputFaults(checkInput, input).find(({ path }) => own(input, path[0] ?? "") !== undefined);
    if (fault) found.input ??= finding(`examples.${at}.input.${fault.path.join(".")}`, fault.problem);
    if (checkOutput && output !== "" && !fits(checkOutput, output)) {
      found.output ??= finding(`examples.${at}.output`, "This is not JSON that fits the output schema.");
    }
  }
  return Object.values(found);
}

function fits(check: Check, json: string): boolean {
  try {
    return check(JSON.parse(json)).length === 0;
  } catch (error) {
    if (isWhetstoneError(error)) throw error;
    return false;
  }
}
