import { isWhetstoneError } from "@x/core";
import { dashboardFiles } from "@x/dashboard";
import { Hono } from "hono";
import type { Context, Env, Services } from "./services.js";

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

/** The dashboard's own files. They hold no data, so they need no key. */
export function dashboardPages({ gate }: Services): Hono<Env> {
  let files: Awaited<ReturnType<typeof dashboardFiles>> | undefined;

  async function needsKey(): Promise<boolean> {
    try {
      await gate(undefined, "any");
      return false;
    } catch (error) {
      // Of any other failure the page's first request will tell.
      return isWhetstoneError(error, "UNAUTHENTICATED");
    }
  }

  async function serve(context: Context): Promise<Response> {
    files ??= await dashboardFiles();
    const isPage = context.req.path === "/";
    const file = files.get(isPage ? "index.html" : context.req.path.slice(1));
    if (!file) return context.notFound();
    const text = isPage && (await needsKey()) ? file.text.replace("<html", "<html data-keys") : file.text;
    return context.body(text, 200, {
      "content-type": file.type,
      "cache-control": isPage ? "no-store" : "max-age=31536000, immutable",
      "content-security-policy": policy,
      "cross-origin-opener-policy": "same-origin",
      "referrer-policy": "same-origin",
      "x-content-type-options": "nosniff",
    });
  }

  return new Hono<Env>().get("/", serve).get("/assets/:name", serve);
}
