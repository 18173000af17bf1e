import { type Scope, WhetstoneError } from "@x/core";
import type { Hono } from "hono";
import * as z from "zod";
import { json, Refusal } from "./errors.js";
import { readJson } from "./guards/body.js";
import { type Caller, secretOf } from "./guards/gate.js";
import { queryReader } from "./query.js";
import type { Context, Env, Services } from "./services.js";

export interface Call<Params, Query, Body> {
  readonly params: Params;
  readonly query: Query;
  readonly body: Body;
  readonly caller: Caller;
  readonly context: Context;
}

/** All that there is to say of a route: the router, the checks and the OpenAPI file are made of this. */
export interface Route<Params = unknown, Query = unknown, Body = unknown, Reply = unknown> {
  /** The operation's id. */
  readonly id: string;
  readonly summary: string;
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With `{name}` for each parameter. */
  readonly path: string;
  /** `any` takes every valid key, and `none` needs no key. */
  readonly scope: Scope | "any" | "none";
  readonly params?: z.ZodType<Params>;
  readonly query?: z.ZodType<Query>;
  readonly body?: z.ZodType<Body>;
  readonly reply: z.ZodType<Reply>;
  /** Default: 200. */
  readonly status?: 201 | 202;
  /** Its answers that are neither the reply nor an error, as OpenAPI has them. */
  readonly responses?: Readonly<Record<number, object>>;
  handle(call: Call<Params, Query, Body>, services: Services): Promise<NoInfer<Reply> | Response>;
}

/** What a caller may send for a schema. One that was declared by its output alone takes that. */
type Sent<Output, Input> = unknown extends Input ? Output : Input;

/** Declares a route. Its type keeps what a caller needs, from which the dashboard's requests are typed. */
export function route<
  Params,
  Query,
  Body,
  Reply,
  Method extends Route["method"],
  Path extends string,
  QueryInput,
  BodyInput,
>(
  declared: Route<Params, Query, Body, Reply> & {
    readonly method: Method;
    readonly path: Path;
    readonly query?: z.ZodType<Query, QueryInput>;
    readonly body?: z.ZodType<Body, BodyInput>;
  },
): Route & {
  readonly types?: {
    method: Method;
    path: Path;
    query: Sent<Query, QueryInput>;
    body: Sent<Body, BodyInput>;
    reply: Reply;
  };
} {
  return declared;
}

const nobody: Caller = { scopes: [] };

export function addRoutes(app: Hono<Env>, routes: readonly Route[], services: Services): void {
  for (const each of routes) app.on(each.method, each.path.replace(/\{(\w+)\}/g, ":$1"), handlerOf(each, services));
}

/** The refusal for a path that has routes, but none for this method. */
export function wrongMethod(app: Hono<Env>, { path, method }: Context["req"]): Refusal | undefined {
  const allow = ["GET", "POST", "PUT", "PATCH", "DELETE"]
    .filter((each) => app.router.match(each, path)[0].some(([[, found]]) => !found.path.endsWith("*")))
    .join(", ");
  if (!allow || allow.includes(method)) return undefined;
  return new Refusal("INVALID_ARGUMENT", `This route takes ${allow}.`, { status: 405, headers: { allow } });
}

/** The key comes first, so that a stranger learns nothing and has no body read. */
function handlerOf(declared: Route, services: Services): (context: Context) => Promise<Response> {
  const { scope, params, query = z.strictObject({}), body, status } = declared;
  const readQuery = queryReader(query, (values) => check(query, values));
  return async (context) => {
    const { incoming } = context.env;
    const admitted = scope === "none" ? nobody : services.gate(secretOf(incoming.headers.authorization), scope);
    const call = {
      context,
      caller: admitted instanceof Promise ? await admitted : admitted,
      params: params && check(params, context.req.param()),
      query: readQuery(incoming.url ?? ""),
      body: body && check(body, await readJson(context.env, services.limits)),
    };
    const reply = await declared.handle(call, services);
    return reply instanceof Response ? reply : json(reply, status);
  };
}

/** In a list at the top of the value, such as `feedback`, the position is given as a row. */
export function check<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (!issue) return data as T;
  const [first, index, ...rest] = issue.path;
  const place =
    typeof index === "number" ? { row: index + 1, field: [first, ...rest].join(".") } : { field: issue.path.join(".") };
  throw new WhetstoneError("INVALID_ARGUMENT", `${issue.message.slice(0, 500)}.`, { place });
}
