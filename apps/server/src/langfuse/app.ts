import { STATUS_CODES } from "node:http";
import { describePlace } from "@x/core";
import { Hono } from "hono";
import { json, Refusal } from "../errors.js";
import { secretOf } from "../guards/gate.js";
import { handlerOf } from "../route.js";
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
  for (const each of langfuseRoutes) {
    app.on(each.method, each.path.replace(/\{(\w+)\}/g, ":$1"), handlerOf(each, services));
  }
  app.all("/api/public/*", ({ req }) => {
    const allow = ["GET", "POST", "PATCH", "DELETE"]
      .filter((method) => app.router.match(method, req.path)[0].some(([[, found]]) => !found.path.endsWith("*")))
      .join(", ");
    if (allow) throw new Refusal("INVALID_ARGUMENT", `This route takes ${allow}.`, { status: 405, headers: { allow } });
    throw new Refusal("NOT_FOUND", "Of Langfuse's routes, Whetstone answers those for prompts, scores and traces.", {
      hint: "/openapi.json lists them. A slash in a prompt's name is written %2F.",
    });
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
