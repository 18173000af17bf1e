import * as z from "zod";
import { version } from "../package.json";
import type { Route } from "./route.js";
import { failure } from "./schemas/common.js";

type JsonSchema = z.core.JSONSchema.JSONSchema;

const description = "Prompts, their versions and labels, executions, feedback, runs and rollouts.";

/** The OpenAPI 3.1 file of these routes. A schema that has an id becomes a component. */
export function describeRoutes(routes: readonly Route[]): Record<string, unknown> {
  const schemas: Record<string, unknown> = {};
  function convert(schema: z.ZodType): JsonSchema {
    const text = JSON.stringify(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }));
    const { $schema: _, $defs, ...own } = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/'));
    Object.assign(schemas, $defs);
    return own;
  }
  // Within a list, a schema with an id is given by reference.
  const content = (schema: z.ZodType) => ({ "application/json": { schema: convert(z.array(schema)).items } });
  function parameters(place: "path" | "query", schema: z.ZodType = z.object({})) {
    const { properties = {}, required = [] } = convert(schema);
    return Object.entries(properties).map(([name, each]) => ({
      name,
      in: place,
      required: required.includes(name),
      schema: each,
    }));
  }

  const paths: Record<string, Record<string, unknown>> = {};
  for (const { id, summary, method, path, scope, params, query, body, reply, status = 200, responses } of routes) {
    const failed = { $ref: "#/components/responses/Failure" };
    paths[path] = {
      ...paths[path],
      [method.toLowerCase()]: {
        operationId: id,
        summary,
        security: scope === "none" ? [] : [{ key: scope === "any" ? [] : [scope] }],
        parameters: [...parameters("path", params), ...parameters("query", query)],
        requestBody: body && { required: !body.safeParse(undefined).success, content: content(body) },
        responses: {
          [status]: { description: "Done.", content: content(reply) },
          ...responses,
          "4XX": failed,
          "5XX": failed,
        },
      },
    };
  }
  const key = { type: "http", scheme: "bearer", description: 'From "whetstone keys create". "admin" has every scope.' };
  const responses = { Failure: { description: "Refused or failed.", content: content(failure) } };
  return {
    openapi: "3.1.0",
    info: { title: "Whetstone", version, description },
    paths,
    components: { schemas, responses, securitySchemes: { key } },
  };
}
