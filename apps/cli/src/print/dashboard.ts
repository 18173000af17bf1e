import { relative } from "node:path";
import { storeLocation } from "@x/integration";
import type { ModelFlags } from "../flags.js";
import { withoutSecrets } from "./secrets.js";
import { shellWord } from "./text.js";

/** How to see a run in the dashboard, on the same store and model. */
export function dashboardLines(run: string, { db, model, baseUrl }: ModelFlags): string[] {
  if ((db ?? storeLocation(process.env)) === ":memory:") return [];
  const given = Object.entries({ "--db": db, "--model": model, "--base-url": baseUrl });
  const flags = given.flatMap(([flag, value]) => (value ? [flag, shellWord(withoutSecrets(value))] : []));
  return [
    "",
    `To see this run in the dashboard: ${[ownCommand(), "serve", ...flags].join(" ")}`,
    `and open http://127.0.0.1:4747/#/runs/${run}`,
  ];
}

/** In a clone nothing puts `whetstone` on PATH. */
function ownCommand(): string {
  const [, script = ""] = process.argv;
  if (!script.endsWith(".js")) return "whetstone";
  const near = relative(process.cwd(), script);
  return `node ${shellWord(near.startsWith("..") ? script : near)}`;
}
