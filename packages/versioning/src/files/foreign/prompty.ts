import { WhetstoneError } from "@x/core";
import type { Parsed } from "@x/formats";
import { isMapping, metadataKeys, splitFrontMatter } from "../front-matter.js";
import { type JinjaMessage, jinjaFields } from "../jinja/engine.js";
import { fromParameters } from "./settings.js";

const roleLine = /^[ \t]*#*[ \t]*(system|user|assistant)[ \t]*:[ \t]*$/im;
/** A line such as `{{item.role}}:`, with which a loop writes out a conversation. */
const chosenRole = /^[ \t]*\{\{ *([\w.[\]"']+) *\}\}:[ \t]*$/gm;

/** Microsoft's `.prompty`: front matter, then Jinja in which a line such as `user:` begins a message. */
export async function readPrompty(
  text: string,
  file: string,
): Promise<{ read(): Promise<unknown> } & Pick<Parsed, "lineOf">> {
  const { fields = {}, body, lineOf } = await splitFrontMatter(text, file);
  async function read() {
    const { model, inputs, outputs, sample, template, $schema: _, ...about } = fields;
    const stray = Object.keys(about).find((key) => !metadataKeys.has(key));
    if (stray) refuse("This key of a .prompty file is not supported.", stray);
    const format = String(
      Object(template).type ?? Object(template).format ?? (isMapping(template) ? "jinja2" : (template ?? "jinja2")),
    );
    if (format !== "jinja2") refuse("Only Jinja templates are read.", "template");

    const { parameters, options = {}, configuration, id } = Object(model);
    const declared = Array.isArray(inputs)
      ? inputs.map((each) => [Object(each).name, each])
      : Object.entries(inputs ?? {});
    const defaults = declared.flatMap(([name, each]) =>
      isMapping(each) && "default" in each ? [[name, each.default]] : [],
    );
    const [first = "", ...rest] = body
      .replace(chosenRole, (line, name) => (/role/i.test(name) ? `{{ turn(${name}) }}` : line))
      .split(roleLine);
    // Text before the first role is the system's, unless it is all that there is.
    const messages: JinjaMessage[] = first.trim()
      ? [{ role: rest.length > 0 ? "system" : "user", content: first.trim() }]
      : [];
    for (let at = 0; at < rest.length; at += 2)
      messages.push({ role: rest[at]?.toLowerCase() as "user", content: rest[at + 1]?.trim() ?? "" });
    const name =
      typeof model === "string" ? model : (id ?? Object(configuration).name ?? Object(configuration).azure_deployment);
    return {
      ...about,
      ...(typeof name === "string" && { model: name }),
      ...fromParameters(parameters ?? options, "model.parameters"),
      ...(await jinjaFields(messages, Object.fromEntries(defaults))),
    };
  }
  return { read, lineOf };
}

function refuse(problem: string, field: string): never {
  throw new WhetstoneError("INVALID_PROMPT", problem, { place: { field } });
}
