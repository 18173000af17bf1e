import { asText, compileTemplate, type PromptFields, type Variables, WhetstoneError } from "@x/core";
import { isMapping } from "../front-matter.js";
import { type JinjaMessage, jinjaFields } from "../jinja/engine.js";

type Fields = Record<string, unknown>;

/** LangChain's `save` marks a file with `_type`, and its `dumps` with `lc`. */
export const isLangChain = (data: Fields) => "_type" in data || ("lc" in data && "kwargs" in data);

const roles: Record<string, "system" | "user" | "assistant"> = { System: "system", Human: "user", AI: "assistant" };
const kindOf = (saved: Fields) => String(saved._type ?? [saved.id].flat().at(-1));
const argumentsOf = (saved: unknown): Fields => Object(Object(saved).kwargs ?? saved);

export async function fromLangChain(saved: Fields): Promise<PromptFields> {
  const { messages, partial_variables: partials } = argumentsOf(saved);
  const turns =
    kindOf(saved).toLowerCase().startsWith("chat") && Array.isArray(messages)
      ? messages.map(messageOf)
      : [{ role: "user", content: textOf(saved) } as const];
  return jinjaFields(turns, isMapping(partials) ? partials : {});
}

function messageOf(saved: Fields): JinjaMessage {
  const { prompt, content, variable_name: slot } = argumentsOf(saved);
  if (typeof slot === "string") return { slot };
  const role =
    roles[/^(System|Human|AI)Message/.exec(kindOf(saved))?.[1] ?? ""] ??
    refuse(`The message ${kindOf(saved)} is not supported.`);
  return { role, content: typeof content === "string" ? literal(content) : textOf(Object(prompt)) };
}

/** The template's text, in Jinja. */
function textOf(saved: Fields): string {
  const fields = argumentsOf(saved);
  const { template, template_format: format = "f-string", examples, example_separator: separator = "\n\n" } = fields;
  const elsewhere = Object.keys(fields).find((key) => /_path$|^example_selector$/.test(key) && fields[key]);
  if (elsewhere || typeof examples === "string")
    refuse(`"${elsewhere ?? "examples"}" points outside this file. Write its text in its place.`);
  const converted = (text: unknown) =>
    format === "jinja2"
      ? String(text)
      : format === "f-string"
        ? fromFString(String(text))
        : refuse(`The template format ${asText(format)} is not supported.`);
  if (typeof template === "string") return converted(template);
  if (!Array.isArray(examples)) refuse(`A saved ${kindOf(saved)} with no "template" is not supported.`);
  const shown = compileTemplate(textOf(Object(fields.example_prompt)), "double");
  const filled = examples.map((example: Variables) =>
    shown.render(Object.fromEntries(Object.entries(example).map(([name, value]) => [name, literal(asText(value))]))),
  );
  return [converted(fields.prefix ?? ""), ...filled, converted(fields.suffix ?? "")]
    .filter(Boolean)
    .join(String(separator));
}

/** Python's `{name}` is a variable, and a doubled brace stands for one. */
function fromFString(text: string): string {
  const pieces = text.match(/\{\{|\}\}|\{[^{}]*\}|[^{}]+|./gs) ?? [];
  let [result, plain] = ["", ""];
  for (const piece of pieces) {
    if (!/^\{[^{]|^[{}]$/.test(piece)) plain += piece === "{{" || piece === "}}" ? piece[0] : piece;
    else if (!/^\{[\p{L}_][\p{L}\p{N}_.]*\}$/u.test(piece))
      refuse(`${piece.slice(0, 60)} is no plain variable. Write a brace that is text twice.`);
    else [result, plain] = [`${result}${literal(plain).replace(/\{$/, '{{ "{" }}')}{${piece}}`, ""];
  }
  return result + literal(plain);
}

/** Text that Jinja prints as it is. */
const literal = (text: string) => text.replace(/\{(?=[{%#])/g, '{{ "{" }}');

function refuse(problem: string): never {
  throw new WhetstoneError("INVALID_PROMPT", problem);
}
