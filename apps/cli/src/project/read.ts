import { messageOf, WhetstoneError } from "@x/core";
import { isObject, readText } from "@x/evaluator";
import { readYamlFile } from "@x/formats";
import type { DataFlags } from "../flags.js";
import { type Key, keys } from "./keys.js";

export const projectFile = "whetstone.yaml";

/** A suite's keys, as the flags of a command that takes several models. */
export interface Suite extends Omit<DataFlags, "model"> {
  readonly prompts: readonly string[];
  readonly model?: readonly string[];
  readonly by?: readonly string[];
  readonly keep?: readonly string[];
  readonly margin?: number;
  readonly candidateModel?: string;
  readonly candidateBaseUrl?: string;
}

/** The suites of a project file by their names, or `undefined` where the file is of another kind. */
export async function readProject(file: string): Promise<Map<string, Suite> | undefined> {
  const { data, lineOf } = await readYamlFile(await readText({ file }), file);
  if (file !== projectFile && !(isObject(data) && "suites" in data)) return undefined;
  async function fault(path: readonly string[], problem: string, hint?: string): Promise<WhetstoneError> {
    return new WhetstoneError("INVALID_ARGUMENT", problem, {
      place: { file, line: await lineOf(path), field: path.join(".") },
      hint,
    });
  }

  const { suites, $schema: _, ...others } = isObject(data) ? data : ({} as Record<string, unknown>);
  const [stray] = Object.keys(others);
  if (stray !== undefined)
    throw await fault(
      [stray],
      "There is no such key.",
      'A project file has "suites", and each suite has its own settings.',
    );
  if (!isObject(suites) || Object.keys(suites).length === 0)
    throw await fault(["suites"], "This must be suites by their names, and at least one.");

  const found = new Map<string, Suite>();
  for (const [name, suite] of Object.entries(suites)) {
    if (!isObject(suite)) throw await fault(["suites", name], "A suite must be keys with values.");
    const flags: Record<string, unknown> = {};
    for (const [given, value] of Object.entries(suite)) {
      const key = keys.get(given);
      if (!key) throw await fault(["suites", name, given], "There is no such key.", hintFor(given));
      try {
        flags[key.flag] = flagValue(key, value);
      } catch (error) {
        throw await fault(["suites", name, given], messageOf(error));
      }
    }
    const lacking = ["prompts", "data"].find((key) => !(key in flags));
    if (lacking) throw await fault(["suites", name], `A suite needs "${lacking}".`);
    found.set(name, flags as unknown as Suite);
  }
  return found;
}

function flagValue({ type, parse }: Key, value: unknown): unknown {
  const isText = (each: unknown) => typeof each === "string" || typeof each === "number";
  if (type === "boolean" && typeof value === "boolean") return value;
  if (type === "string" && isText(value)) return String(value);
  if (type === "number" && isText(value)) return parse?.(String(value), undefined);
  const list = [value].flat();
  if (type === "list" && list.length > 0 && list.every(isText)) return list.map(String);
  const wanted = { boolean: "true or false", string: "one text", number: "a number", list: "a list of texts" }[type];
  throw new Error(`This must be ${wanted}.${list.some(isObject) ? ' Put quotes around a text that holds ": ".' : ""}`);
}

function hintFor(given: string): string {
  const plain = (name: string) => name.toLowerCase().replace(/[-_]|s$/g, "");
  const meant = [...keys.keys()].find((name) => plain(name) === plain(given));
  return meant ? `Write "${meant}".` : `The keys are ${[...keys.keys()].join(", ")}.`;
}

export function suiteNamed(suites: ReadonlyMap<string, Suite>, name: string, file: string): Suite {
  const suite = suites.get(name);
  if (suite) return suite;
  throw new WhetstoneError("NOT_FOUND", `There is no suite "${name}".`, {
    place: { file },
    hint: `The suites are ${[...suites.keys()].join(", ")}.`,
  });
}
