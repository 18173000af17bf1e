import {
  definePrompt,
  isSlot,
  isWhetstoneError,
  type JsonSchema,
  optionalVariables,
  type Place,
  type Prompt,
  type PromptInput,
  variablesOf,
} from "@x/core";
import { isFields, own } from "../json.js";
import { inputFaults } from "./check-input.js";
import { type Check, compileSchema } from "./schema.js";

export interface Finding {
  readonly problem: string;
  /** The field, as in `sections.0.content`, and for a template the line within it. */
  readonly place: Place;
}

export interface Validation {
  readonly valid: boolean;
  /** Each of these stops a commit. */
  readonly errors: readonly Finding[];
  /** Allowed, but seldom meant. */
  readonly warnings: readonly Finding[];
}

const finding = (field: string, problem: string, line?: number): Finding => ({ problem, place: { field, line } });

/** Never throws for a bad prompt. A fault in its shape is the only error reported, since the other checks need the shape. */
export async function validatePrompt(input: PromptInput): Promise<Validation> {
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
      if (!isWhetstoneError(error)) throw error;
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

const slips: readonly { pattern: RegExp; syntax?: Prompt["syntax"]; advice: string }[] = [
  { pattern: /\{\{>[^{}\n]{1,80}\}\}/u, advice: 'To include a prompt, add a section { include: "name" }.' },
  { pattern: /\{\{[#/^][^{}\n]{1,80}\}\}|\{%[^{}\n]{1,80}%\}/u, advice: "Templates have no blocks." },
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
function templateWarnings({ sections, syntax, variants: { overrides = [], addOns = [] } = {} }: Prompt): Finding[] {
  if (syntax === "dotprompt") return [];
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

/** Overrides that would probably never apply. */
function matchWarnings({ variants }: Prompt): Finding[] {
  return (variants?.overrides ?? []).flatMap(({ model, family = [] }, at) => {
    const field = `variants.overrides.${at}`;
    if (model?.includes(":") === false)
      return finding(`${field}.model`, `A model's id is whole, as in "openai:${model}".`);
    if (![family].flat().some((word) => /^(?:openai|anthropic|local)(?::|$)/i.test(word))) return [];
    return finding(`${field}.family`, 'A family is a word of the name after the colon, such as "gpt" or "claude".');
  });
}

/** The first example that breaks each schema. */
function exampleWarnings({ examples }: Prompt, checkInput?: Check, checkOutput?: Check): Finding[] {
  const found: { input?: Finding; output?: Finding } = {};
  for (const [at, { input, output }] of (examples?.pool ?? []).entries()) {
    // An example needs only the variables of the last user message.
    const fault =
      checkInput && inputFaults(checkInput, input).find(({ path }) => own(input, path[0] ?? "") !== undefined);
    if (fault) found.input ??= finding(`examples.${at}.input.${fault.path.join(".")}`, fault.problem);
    if (checkOutput && !fits(checkOutput, output)) {
      found.output ??= finding(`examples.${at}.output`, "This is not JSON that fits the output schema.");
    }
  }
  return Object.values(found);
}

function fits(check: Check, json: string): boolean {
  try {
    return check(JSON.parse(json)).length === 0;
  } catch {
    return false;
  }
}
