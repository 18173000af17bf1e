import { configSchema } from "@x/integration";
import * as z from "zod";

type Section = keyof typeof configSchema.shape;

/** A section's fields with no defaults, for a request in which what is left out stays as it is. */
export function fieldsOf(section: Section, wrap: (field: z.ZodType) => z.ZodType): Record<string, z.ZodType> {
  const fields: [string, z.ZodType][] = Object.entries(configSchema.shape[section].unwrap().shape);
  return Object.fromEntries(
    fields.map(([name, field]) => [name, wrap(field instanceof z.ZodDefault ? (field.unwrap() as z.ZodType) : field)]),
  );
}

const sections = Object.keys(configSchema.shape) as Section[];
const resettable = (field: z.ZodType) => field.nullish();

export const config = z
  .object(Object.fromEntries(sections.map((section) => [section, z.object(fieldsOf(section, (field) => field))])))
  .meta({ id: "Config" });

export const configPatch = z
  .strictObject(
    Object.fromEntries(sections.map((each) => [each, z.strictObject(fieldsOf(each, resettable)).nullish()])),
  )
  .meta({ id: "ConfigPatch", description: "A JSON merge patch: null gives a field back to its default." });
