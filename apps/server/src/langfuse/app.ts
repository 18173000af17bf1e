import { STATUS_CODES } from "node:http";
import { describePlace } from "@x/core";
import { Hono } from "hono";
import { json, Refusal } from "../errors.js";
import { secretOf } from "../guards/gate.js";
import { addRoutes, wrongMethod } from "../route.js";
import type { Env, Services } from "../services.js";
import { langfuseRoutes } from "./routes.js";

/** Langfuse's routes, which differ from the others in how a key is sent and in the shape of an error. */
export function langfuseApp(services: Services): Hono<Env> {
  const app = new Hono<Env>();
  app.use("/api/public/*", ({ env: { incoming } }, next) => {
    const secret = secretOf(incoming.headers.authorization, { basic: true });
    incoming.headers.authorization = secret && `Bearer ${secret}`;
    return next();
  });
  addRoutes(app, langfuseRoutes, services);
  app.all("/api/public/*", ({ req }) => {
    const problem = "Of Langfuse's routes, Whetstone answers those for prompts, scores and traces.";
    const hint = "/openapi.json lists them. A slash in a prompt's name is written %2F.";
    throw wrongMethod(app, req) ?? new Refusal("NOT_FOUND", problem, { hint });
  });
  return app.onError((thrown) => {
    const { error, status, headers } = services.explain(thrown);
    const place = describePlace(error.place ?? {});
    const hint = status === 401 ? 'Give a key from "whetstone keys create" as the secret key.' : error.hint;
    const message = [place && `${place}:`, error.message, hint].filter(Boolean).join(" ");
    // The challenge stays "Bearer": on "Basic" a browser would ask for the key and then send it unasked.
    return json({ message, error: STATUS_CODES[status] }, status, headers);
  });
}
