import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { expect, inject, onTestFinished } from "vitest";
import { replaceLinks, tarballOf } from "../packaging/pack.js";
import { root, suite, withImports } from "../packaging/workspace.js";
import { tempFolder } from "../testing/files.js";

export type Stranger = Awaited<ReturnType<typeof stranger>>;

export const tarballsFor = (name: string) => withImports(name).map((each) => join(inject("tarballs"), tarballOf(each)));

export const suiteTarball = () => join(inject("tarballs"), tarballOf(suite));

/** Fails a test with all that a failed command printed, since many tools report on stdout. */
export const complaint = ({ stdout, stderr }: { stdout: string; stderr: string }) => expect.fail(stdout + stderr);

/** The folder of Node 24 and npm 12, which tooling/scripts/install-node.sh makes. */
export const newestNode = join(root, ".tools", "node-24", "bin");

/** An empty project that knows nothing of the checkout. Its registry for `@x` has nothing, and notes what is `asked`. */
export async function stranger({ node, more }: { node?: string; more?: NodeJS.ProcessEnv } = {}) {
  if (node && !existsSync(node)) throw new Error(`${node} is absent; tooling/scripts/install-node.sh installs it.`);
  const asked: string[] = [];
  const registry = createServer((request, response) => {
    asked.push(decodeURIComponent(request.url ?? ""));
    response.writeHead(404).end();
  });
  await once(registry.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void registry.close());

  const folder = tempFolder({ "package.json": "{}" });
  const ofTheCheckout =
    /^(npm_(package|lifecycle)_|npm_config_(local_prefix|loglevel)|NODE_(PATH|ENV)|WHETSTONE_|OPENAI_|TSX_)/;
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !ofTheCheckout.test(name))),
    ...inject("prebuilt"),
    ...more,
    PATH: [node ?? [], process.env.PATH?.split(delimiter).filter((path) => !path.startsWith(root)) ?? []]
      .flat()
      .join(delimiter),
    // As a variable, it also holds for the installs that npm starts in order to prepare a git dependency.
    "npm_config_@x:registry": `http://127.0.0.1:${(registry.address() as AddressInfo).port}`,
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    WHETSTONE_CACHE: join(folder, "cache"),
  };
  const run = (command: string, ...args: string[]) => promisify(execFile)(command, args, { cwd: folder, env });

  return {
    folder,
    asked,
    run,
    install: (...specs: string[]) => run("npm", "install", "--engine-strict", ...specs),
    /** The names of all that is installed. */
    installed(): string[] {
      const lock = JSON.parse(readFileSync(join(folder, "node_modules", ".package-lock.json"), "utf8"));
      return Object.keys(lock.packages).map((path) => path.replace(/.*node_modules\//, ""));
    },
    /** Saves the first example of a README and runs it, with `server` in the place of the usual address. */
    runExample(readme: string, program: string, server = "") {
      const [, language, code] = /^```(js|python)\n(.*?)^```/ms.exec(readme) ?? [];
      if (!code) throw new Error("The README has no example.");
      const file = language === "js" ? "example.mjs" : "example.py";
      writeFileSync(join(folder, file), code.replace("http://127.0.0.1:4747", server));
      return run(program, file);
    },
    /** Runs `whetstone serve` until the test ends, and returns its address. */
    async serve(whetstone: string, ...args: string[]): Promise<string> {
      const server = spawn(whetstone, ["serve", "--port", "0", "--json", ...args], { cwd: folder, env });
      const closed = once(server, "close");
      onTestFinished(async () => {
        server.kill();
        await closed;
      });
      for await (const line of createInterface(server.stdout)) return JSON.parse(line).url ?? Promise.reject(line);
      throw new Error(`The server did not start: ${await server.stderr.toArray()}`);
    },
  };
}

/** The files that an installed package's pages link to and that are not there. */
export function brokenLinks(folder: string): string[] {
  const broken: string[] = [];
  for (const page of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!page.endsWith(".md") || page.includes("node_modules") || page.endsWith("licenses.md")) continue;
    replaceLinks(join(folder, page), (target) => {
      if (!target.startsWith(folder) || !existsSync(target)) broken.push(`${page}: ${target}`);
      return undefined;
    });
  }
  return broken;
}
