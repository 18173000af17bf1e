// The keys of a suite. They are made from the flags of runs, so that the two cannot drift apart.
import { Command, type Option } from "commander";
import { collect } from "../flags.js";
import { withCandidateFlags, withDataFlags, withSearchFlags, withVerdictFlags } from "../run-flags.js";

export interface Key {
  /** The name under which a command gets the flag's value. */
  readonly flag: string;
  readonly type: "string" | "number" | "boolean" | "list";
  readonly description: string;
  readonly parse?: Option["parseArg"];
}

const plurals: Record<string, string> = { scorer: "scorers", model: "models" };

function keyOf(option: Option): [string, Key] {
  const { required, parseArg: parse } = option;
  const flag = option.attributeName();
  const type = !required ? "boolean" : parse === collect ? "list" : parse ? "number" : "string";
  return [
    plurals[flag] ?? flag,
    { flag, type, parse, description: option.description.replace("; may be repeated", "") },
  ];
}

export const keys = new Map<string, Key>([
  ["prompts", { flag: "prompts", type: "list", description: "prompt files, or stored names" }],
  ["description", { flag: "description", type: "string", description: "what the suite is for" }],
  ...withSearchFlags(withCandidateFlags(withVerdictFlags(withDataFlags(new Command(), true)))).options.map(keyOf),
]);

/** The JSON Schema of whetstone.yaml, for editors. */
export function projectSchema(): object {
  const text = { type: "string" };
  const properties = [...keys].map(([name, { type, description }]) => [
    name,
    { description, ...(type === "list" ? { anyOf: [{ type: "array", items: text }, text] } : { type }) },
  ]);
  const suite = {
    type: "object",
    required: ["prompts", "data"],
    properties: Object.fromEntries(properties),
    additionalProperties: false,
  };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "A Whetstone project",
    type: "object",
    required: ["suites"],
    properties: { $schema: text, suites: { type: "object", additionalProperties: suite } },
    additionalProperties: false,
  };
}
