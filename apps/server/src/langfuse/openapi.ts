import * as z from "zod";
import { describeRoutes } from "../openapi.js";
import type { Route } from "../route.js";
import { exportRequest } from "./otlp.js";
import { langfuseRoutes } from "./routes.js";
import { traceRoute } from "./traces.js";

interface Described {
  readonly paths: Record<string, Record<string, { responses: object; requestBody?: { content: object } }>>;
  readonly components: Record<"responses" | "securitySchemes", object>;
}

/** The OpenAPI file of the server's own routes and of Langfuse's. */
export function describeWithLangfuse(own: readonly Route[]): object {
  const declared = langfuseRoutes.map((each) => (each === traceRoute ? { ...each, body: exportRequest } : each));
  const file = describeRoutes([...own, ...declared]) as unknown as Described;
  const failed = { $ref: "#/components/responses/LangfuseFailure" };
  for (const { path, method, scope } of langfuseRoutes) {
    const operation = file.paths[path]?.[method.toLowerCase()];
    if (!operation) continue;
    const scopes = scope === "any" ? [] : [scope];
    Object.assign(operation, { tags: ["Langfuse"], security: [{ langfuseKey: scopes }, { key: scopes }] });
    Object.assign(operation.responses, { "4XX": failed, "5XX": failed });
    if (method === "DELETE") Reflect.deleteProperty(operation.responses, 200);
    if (path === traceRoute.path) Object.assign(operation.requestBody?.content ?? {}, { "application/x-protobuf": {} });
  }
  const { $schema: _, ...schema } = z.toJSONSchema(z.object({ message: z.string(), error: z.string() }));
  Object.assign(file.components.responses, {
    LangfuseFailure: { description: "Refused or failed.", content: { "application/json": { schema } } },
  });
  Object.assign(file.components.securitySchemes, {
    langfuseKey: { type: "http", scheme: "basic", description: "Any user, and a key as the password." },
  });
  return file;
}
