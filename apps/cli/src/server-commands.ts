import type { Command } from "commander";
import type { Define } from "./define.js";
import { collect, fraction, wholeNumber, withAlertFlags, withModelFlags } from "./flags.js";

export function defineServerCommands(program: Command, define: Define): void {
  withModelFlags(
    withAlertFlags(define("serve", "serve prompts and take feedback over HTTP", () => import("./commands/serve.js")))
      .option("--alert-failure-rate <share>", "the share of failed executions that raises one (default: 0.1)", fraction)
      .option("--port <n>", "0 takes any that is free (default: 4747)", wholeNumber(0, 65_535))
      .option("--host <address>", "any but loopback needs a key to exist (default: 127.0.0.1)")
      .option("--allow-host <name>", "a name by which the server is reached; may be repeated", collect)
      .option("--allow-origin <origin>", "a site whose pages may call the server; may be repeated", collect)
      .option("--allow-model <model>", "a further model that versions and callers may name; may be repeated", collect)
      .option("--no-worker", "leave runs and rollouts to a worker in another process")
      .option("--max-body <bytes>", "the largest request body (default: 8 MiB)", wholeNumber(1, 2 ** 28))
      .option("--rate <n>", "requests a second for each key (default: 1000)", wholeNumber(1))
      .option("--headers-timeout <seconds>", "the time for a request's headers (default: 5)", wholeNumber(1, 3600))
      .option("--body-timeout <seconds>", "the time for its body (default: 10)", wholeNumber(1, 3600))
      .option("--embedder <embedder>", "openai:NAME or local:NAME: the one embedder that prompts may use here"),
  );

  const keys = program.command("keys").description("manage the keys to the server");
  define("create", "make a key, and show it this once", () => import("./commands/keys/create.js"), keys)
    .argument("<name>", "who or what will use it")
    .option("--scope <scopes>", "read, record, execute or admin, with commas between (default: read,record)", collect);
  define("list", "list the keys", () => import("./commands/keys/list.js"), keys);
  define("revoke", "make a key useless for good", () => import("./commands/keys/revoke.js"), keys).argument(
    "<id>",
    "the key's id, from keys list",
  );
}
