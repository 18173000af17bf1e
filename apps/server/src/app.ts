import { Hono } from "hono";
import { dashboardPages } from "./dashboard.js";
import { json, Refusal } from "./errors.js";
import { langfuseApp } from "./langfuse/app.js";
import { addRoutes, wrongMethod } from "./route.js";
import { routes } from "./routes/index.js";
import type { Env, Services } from "./services.js";

/**
 * Apps beside the API, each with its own `onError` and so its own shape of error. Host and Origin are checked for
 * them; the rest they ask for: `services.gate(secretOf(header, { basic: true }), scope)`, `readJson`, `readBytes`.
 */
const mounts: ((services: Services) => Hono<Env>)[] = [langfuseApp, dashboardPages];

export function createApp(services: Services): Hono<Env> {
  const app = new Hono<Env>();
  addRoutes(app, routes, services);
  for (const mount of mounts) app.route("/", mount(services));
  function refuse(thrown: unknown): Response {
    const { error, status, headers } = services.explain(thrown);
    return json({ error }, status, headers);
  }
  return app.onError(refuse).notFound(({ req }) => {
    const hint = "/openapi.json lists the routes. A slash in a prompt's name is written %2F.";
    return refuse(wrongMethod(app, req) ?? new Refusal("NOT_FOUND", "There is no such route.", { hint }));
  });
}
