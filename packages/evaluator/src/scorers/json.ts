import { hashOf, isWhetstoneError, type JsonSchema, messageOf, WhetstoneError } from "@x/core";
import type { Fault } from "@x/formats";
import { compileSchema, faultsText, unfenced } from "@x/formats";
import { isObject } from "../data/table.js";
import { acceptedAnswers } from "./accepted.js";
import { structureOf } from "./json-value.js";
import { type Scorer, scorerOf } from "./scorer.js";

/** What is wrong with a value, or `undefined`. */
export type Validate = (value: unknown) => string | undefined;

/** 1 when the whole output is JSON, alone or in one Markdown fence, as serving takes it. */
export function validJson(): Scorer {
  return jsonScorer("json", () => undefined);
}

/** 1 when the whole output is JSON that fits `schema`. */
export async function jsonSchemaMatch(schema: JsonSchema): Promise<Scorer> {
  const validate = await validatorOf(schema);
  return jsonScorer(`json-schema:${hashOf(schema)}`, validate);
}

function jsonScorer(id: string, validate: Validate): Scorer {
  // These scorers need no answer, so a row's answer stands for the reply only where it is itself JSON.
  const ideal = (expected: string) => {
    const isJson = acceptedAnswers(expected)[0] === expected && structureOf(expected);
    return isJson ? { output: expected } : undefined;
  };
  return scorerOf(id, { ideal }, ({ output }) => {
    const reason = jsonFault(unfenced(output), validate);
    return reason === undefined ? { score: 1 } : { score: 0, reason };
  });
}

export function jsonFault(text: string, validate: Validate): string | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const fenced = text.trimStart().startsWith("```");
    return `The answer should be JSON alone${fenced ? ", with no Markdown fence" : `: ${messageOf(error)}`}.`;
  }
  return validate(value);
}

export async function validatorOf(schema: unknown): Promise<Validate> {
  if (!isObject(schema) || schema.$async) {
    throw new WhetstoneError("INVALID_ARGUMENT", "A JSON Schema must be an object, and without $async.");
  }
  const check = await compileSchema(schema, { strict: true });
  return (value) => {
    let faults: Fault[];
    try {
      faults = check(value);
    } catch (error) {
      // This code ends the run. As a row's error, every other row could take as long again.
      throw isWhetstoneError(error) ? new WhetstoneError("INVALID_DATA", error.problem, { hint: error.hint }) : error;
    }
    return faults.length > 0 ? `The JSON does not fit the schema. ${faultsText(faults, "the whole")}` : undefined;
  };
}
