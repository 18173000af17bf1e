import type { JsonSchema } from "@x/core";
import { jsonOf, jsonValuesIn } from "@x/formats";
import * as z from "zod";
import { checkSchema } from "./check.js";

const rejection = Symbol.for("whetstone.rejection");

export interface Rejection {
  readonly [rejection]: true;
  readonly feedback: string;
}

/** Return it from a parser or a check to turn an answer down. `interact` sends `feedback` to the model. */
export function reject(feedback: string): Rejection {
  return { [rejection]: true, feedback };
}

export function isRejection(value: unknown): value is Rejection {
  return typeof value === "object" && value !== null && rejection in value;
}

export type AnswerFormat<T> = z.ZodType<T> | ((text: string) => T | Rejection);

export interface Reader<T> {
  readonly outputSchema?: JsonSchema;
  read(text: string): Promise<T | Rejection>;
}

export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return rest;
}

export function readerOf<T>(format: AnswerFormat<T> | undefined): Reader<T> {
  if (format === undefined) return { read: async (text) => text as T };
  if (typeof format === "function") return { read: async (text) => format(text) };
  checkSchema(format, '"answer", unless it is a function,');
  const own = jsonSchemaOf(format);
  // Providers take only an object at the root of a schema.
  const wrapped = own.type !== "object";
  return {
    outputSchema: wrapped ? jsonSchemaOf(z.object({ answer: format })) : own,
    async read(text) {
      const json = jsonIn(text);
      const inner = wrapped && typeof json === "object" && json !== null && "answer" in json ? json.answer : json;
      const parsed = await format.safeParseAsync(json === undefined ? text.trim() : inner);
      if (parsed.success) return parsed.data;
      const faults = z.prettifyError(parsed.error);
      return reject(
        json === undefined ? "That is not valid JSON. Answer with JSON alone." : `Correct this:\n${faults}`,
      );
    },
  };
}

/** Models put JSON in code fences and between sentences. An object comes first, since prose has brackets too. */
function jsonIn(text: string): unknown {
  const whole = [text, text.split("```")[1]?.replace(/^json/i, "") ?? ""]
    .map(jsonOf)
    .find((each) => each !== undefined);
  if (whole !== undefined) return whole;
  const values = jsonValuesIn(text);
  return values.find((each) => !Array.isArray(each)) ?? values[0];
}
