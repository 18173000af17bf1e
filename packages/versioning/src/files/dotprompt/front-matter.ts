import { type JsonSchema, messageOf, type Variables, WhetstoneError } from "@x/core";
import { isMapping, metadataKeys, type TextFile } from "../front-matter.js";

export const settingNames = new Map([
  ["temperature", "temperature"],
  ["topP", "topP"],
  ["maxOutputTokens", "maxTokens"],
  ["stopSequences", "stop"],
  ["seed", "seed"],
  ["reasoningEffort", "reasoningEffort"],
  ["headers", "headers"],
  ["extraBody", "extraBody"],
]);
const groups = new Map([
  ["config", [...settingNames.keys()]],
  ["input", ["schema", "default"]],
  ["output", ["schema", "format"]],
]);

/** A key with a dot belongs to some tool's extension, and never changes what is rendered. */
export const isExtra = (key: string) => key === "variant" || key.includes(".");

export interface FrontMatter {
  /** The keys for people. */
  readonly about: Record<string, unknown>;
  readonly settings: Record<string, unknown>;
  readonly defaults: Variables;
  readonly inputSchema?: JsonSchema;
  readonly outputSchema?: JsonSchema;
}

export async function readFrontMatter({ fields = {}, lineOf }: TextFile, file: string): Promise<FrontMatter> {
  const refusal = async (path: string[], problem: string, hint?: string) =>
    new WhetstoneError("INVALID_PROMPT", problem, { place: { file, line: await lineOf(path) }, hint });
  const unsupported = (path: string[], known: Iterable<string>) =>
    refusal(path, `The dotprompt key "${path.join(".")}" is not supported.`, `These are: ${[...known].join(", ")}.`);

  async function mapping(value: unknown, ...path: string[]): Promise<Record<string, unknown>> {
    const given = value ?? {};
    if (!isMapping(given)) throw await refusal(path, `"${path.join(".")}" has no keys.`);
    const known = groups.get(path.join("."));
    const unknown = known && Object.keys(given).find((key) => !known.includes(key));
    if (known && unknown !== undefined) throw await unsupported([...path, unknown], known);
    return given;
  }

  async function schemaOf(group: string, schema: unknown): Promise<JsonSchema | undefined> {
    if (schema === undefined || schema === null) return undefined;
    const { Dotprompt } = await import("dotprompt");
    try {
      const { output } = await new Dotprompt().renderMetadata({ template: "", output: { schema } });
      return output?.schema;
    } catch (error) {
      const hint = "Types are string, number, integer, boolean, null and any; named schemas are not supported.";
      throw await refusal(
        [group, "schema"],
        `The ${group} schema cannot be read: ${messageOf(error).replace(/\.$/, "")}.`,
        hint,
      );
    }
  }

  const entries = Object.entries(fields);
  const unknown = entries.find(([key]) => !groups.has(key) && !metadataKeys.has(key) && !isExtra(key));
  if (unknown) throw await unsupported([unknown[0]], [...groups.keys(), ...metadataKeys]);
  const config = await mapping(fields.config, "config");
  const input = await mapping(fields.input, "input");
  const { schema, format = "text" } = await mapping(fields.output, "output");
  if (format !== "text" && format !== "json") {
    throw await refusal(
      ["output", "format"],
      `The output format ${JSON.stringify(format)} is not supported.`,
      "It may be text or json.",
    );
  }
  const extras = Object.fromEntries(entries.filter(([key]) => isExtra(key)));
  return {
    about: {
      ...Object.fromEntries(entries.filter(([key]) => metadataKeys.has(key))),
      metadata: { ...(await mapping(fields.metadata, "metadata")), ...extras },
    },
    settings: Object.fromEntries(Object.entries(config).map(([key, value]) => [settingNames.get(key), value])),
    defaults: await mapping(input.default, "input", "default"),
    inputSchema: await schemaOf("input", input.schema),
    outputSchema: (await schemaOf("output", schema)) ?? (format === "json" ? { type: "object" } : undefined),
  };
}
