import { scriptedModel } from "@x/core";
import { createWhetstone } from "@x/integration";
import { startServer } from "@x/server";

interface Schema {
  readonly $ref?: string;
  readonly type?: string | string[];
  readonly const?: unknown;
  readonly enum?: unknown[];
  readonly anyOf?: Schema[];
  readonly oneOf?: Schema[];
  readonly allOf?: Schema[];
  readonly items?: Schema;
  readonly prefixItems?: Schema[];
  readonly properties?: Record<string, Schema>;
  readonly required?: string[];
  readonly additionalProperties?: Schema | boolean;
}

interface Payload {
  readonly content?: Record<string, { schema?: Schema }>;
}

interface Operation {
  readonly operationId: string;
  readonly security: Record<string, string[]>[];
  readonly parameters: { name: string; in: string; required: boolean; schema: Schema }[];
  readonly requestBody?: Payload & { required: boolean };
  readonly responses: Record<string, Payload>;
}

interface OpenApi {
  readonly paths: Record<string, Record<string, Operation>>;
  readonly components: { schemas: Record<string, Schema>; responses: Record<string, Payload> };
}

const sorted = <T>(record: Record<string, T>) => Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));

/** The server's OpenAPI file in short: each route with its scope and shapes, then the named shapes. */
export async function routeLines(): Promise<string[]> {
  const whetstone = await createWhetstone({ db: ":memory:", model: scriptedModel(() => "") });
  const server = await startServer({ whetstone, port: 0 });
  const { paths, components } = (await (await fetch(`${server.url}/openapi.json`)).json()) as OpenApi;
  await server.close();
  await whetstone.close();
  return [
    ...sorted(paths).flatMap(([path, methods]) =>
      sorted(methods).flatMap(([method, operation]) => operationLines(`${method.toUpperCase()} ${path}`, operation)),
    ),
    ...sorted(components.responses).map(([name, response]) => `response ${name} = ${payloadOf(response)}`),
    ...sorted(components.schemas).flatMap(([name, schema]) =>
      schema.properties ? [name, ...membersOf(schema).map((each) => `  ${each}`)] : `${name} = ${typeOf(schema)}`,
    ),
  ];
}

function operationLines(route: string, { operationId, security, parameters, requestBody, responses }: Operation) {
  const keys = security.flatMap(Object.entries).map(([scheme, scopes]) => `${scheme}(${scopes})`);
  return [
    `${route} ${operationId} ${keys.join(" or ") || "no key"}`,
    ...parameters.map((each) => `  ${each.in} ${each.name}${each.required ? "" : "?"}: ${typeOf(each.schema)}`),
    ...(requestBody ? [`  body${requestBody.required ? "" : "?"}: ${payloadOf(requestBody)}`] : []),
    ...sorted(responses).flatMap(([status, each]) => (status.endsWith("XX") ? [] : `  ${status}: ${payloadOf(each)}`)),
  ];
}

function payloadOf({ content = {} }: Payload): string {
  const kinds = sorted(content).map(([kind, { schema = {} }]) => (kind === "application/json" ? typeOf(schema) : kind));
  return kinds.join(" or ") || "nothing";
}

function membersOf({ properties = {}, required = [], additionalProperties: rest }: Schema): string[] {
  return [
    ...sorted(properties).map(([name, each]) => `${name}${required.includes(name) ? "" : "?"}: ${typeOf(each)}`),
    ...(typeof rest === "object" ? [`*: ${typeOf(rest)}`] : []),
  ];
}

function typeOf(schema: Schema): string {
  const { $ref, type = "unknown", anyOf, oneOf, allOf, items = {}, prefixItems } = schema;
  if ($ref) return $ref.replace(/.*\//, "");
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  const parts = anyOf ?? oneOf ?? allOf;
  if (parts) return parts.map(typeOf).join(allOf ? " & " : " | ");
  if (type === "array") return prefixItems ? `[${prefixItems.map(typeOf).join(", ")}]` : `Array<${typeOf(items)}>`;
  return type === "object" ? `{ ${membersOf(schema).join(", ")} }` : [type].flat().join(" | ");
}
