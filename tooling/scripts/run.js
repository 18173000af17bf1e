// Every root npm script comes here, so that a clone needs nothing but Node and npm.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const [task = "", ...extra] = process.argv.slice(2);

// pnpm runs `prepare` at the end of the install that this script started.
if (task === "prepare" && process.env.WHETSTONE_BOOTSTRAP) process.exit(0);

/** @type {string} */
const pnpm = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).packageManager;
const tools = join(root, ".tools", pnpm);
const nodeHome = dirname(dirname(process.execPath));

Object.assign(process.env, {
  WHETSTONE_BOOTSTRAP: "1",
  TURBO_TELEMETRY_DISABLED: "1",
  DO_NOT_TRACK: "1",
  PATH: [join(tools, "node_modules", ".bin"), join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter),
});
// Where better-sqlite3 has to compile, Node's own headers spare it a download.
if (existsSync(join(nodeHome, "include", "node", "node.h"))) process.env.npm_config_nodedir ??= nodeHome;

/**
 * Runs a command in the repository's root and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {"stdout" | "stderr" | "ignore"} output Where its stdout goes. Set-up keeps off stdout, so that
 *   `npm start -s -- --json` prints only JSON.
 */
function run(command, args, output = "stdout") {
  // On Windows, npm's commands are .cmd files, which only a shell can start.
  const shell = process.platform === "win32" && command !== process.execPath;
  const { status, error } = spawnSync(command, shell ? args.map((arg) => `"${arg}"`) : args, {
    cwd: root,
    shell,
    stdio: ["inherit", output === "ignore" ? output : process[output].fd, 2],
  });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function installPnpm() {
  if (existsSync(join(tools, "node_modules", ".bin", "pnpm"))) return;
  // npm 12 runs only approved install scripts, and pnpm's puts in place the binary that turbo starts.
  mkdirSync(tools, { recursive: true });
  writeFileSync(join(tools, "package.json"), JSON.stringify({ private: true, allowScripts: { [pnpm]: true } }));
  run("npm", ["install", "--prefix", tools, "--no-save", "--no-audit", "--no-fund", "--global=false", pnpm], "stderr");
}

function install() {
  installPnpm();
  // Only Node 20 needs an install script, that of its SQLite driver. See tooling/sqlite.
  const scripts = Number(process.versions.napi) < 10 ? [] : ["--ignore-scripts"];
  run("pnpm", ["install", "--frozen-lockfile", ...scripts], "stderr");
}

function buildInstalled() {
  run("turbo", ["run", "build", "--output-logs=errors-only", "--concurrency=100%"], "stderr");
  runScript("tooling/packaging/suite.ts");
}

function build() {
  install();
  buildInstalled();
}

/** @param {string[]} args A TypeScript file, and its arguments. */
function runScript(...args) {
  run("tsx", ["--tsconfig", "tooling/tsconfig.json", ...args]);
}

/** @type {Record<string, () => void>} */
const tasks = {
  build,
  prepare() {
    // npm installs from git by packing a throw-away clone in its cache, and runs this twice on the way.
    if (!root.includes("_cacache")) return build();
    if (existsSync(join(root, "dist"))) return;
    // Building opens no store, so the SQLite driver needs no binary here.
    installPnpm();
    run("pnpm", ["install", "--frozen-lockfile", "--ignore-scripts"], "stderr");
    buildInstalled();
  },
  start() {
    // The command is bundled from source, so it need not wait for the libraries and their types.
    install();
    run("pnpm", ["--silent", "--filter", "@x/dashboard", "run", "build:pages"], "stderr");
    run("pnpm", ["--silent", "--filter", "@x/cli", "run", "build"], "ignore");
    const example = ["apps/cli/example/triage.yaml", "--data", "apps/cli/example/tickets.csv"];
    run(process.execPath, ["apps/cli/bin/whetstone.js", "improve", ...example, ...extra]);
  },
  test() {
    build();
    const paths = extra.filter((arg) => !arg.startsWith("-"));
    const isPython = (/** @type {string} */ path) => path.includes("apps/python");
    // Its failure waits, so that one run shows what fails in both languages.
    if (paths.length === 0 || paths.some(isPython)) {
      const { status } = spawnSync(process.execPath, ["tooling/scripts/test-python.js"], {
        cwd: root,
        stdio: "inherit",
      });
      if (status !== 0) process.on("exit", () => console.error("The Python client's tests failed; see above."));
      process.exitCode = status ?? 1;
    }
    if (paths.length > 0 && paths.every(isPython)) return;
    // Each package's tests use every core. Arguments are for vitest, and their result is not cached.
    if (extra.length === 0) run("turbo", ["run", "test", "--continue", "--concurrency=1"]);
    else run("vitest", ["run", "--config", "tooling/vitest.config.ts", ...extra]);
  },
  check() {
    build();
    run("turbo", ["run", "lint", "typecheck", "--continue", "--output-logs=errors-only", "--concurrency=100%"]);
    run("depcruise", ["packages", "apps", "--config", "tooling/import-rules.js"]);
  },
  format() {
    install();
    run("biome", ["check", "--write", ...extra]);
  },
  api() {
    build();
    runScript("tooling/api-report/report.ts", ...extra);
  },
  bench() {
    build();
    runScript("tooling/bench/all.ts", ...extra);
  },
  bump() {
    install();
    run("changeset", ["version"]);
    runScript("tooling/packaging/follow-version.ts");
  },
  docs() {
    build();
    run("vitest", ["run", "--config", "tooling/testing/docs/vitest.config.ts", ...extra]);
  },
  installs() {
    build();
    run("vitest", ["run", "--config", "tooling/installs/vitest.config.ts", ...extra]);
  },
  "llama-cpp"() {
    build();
    run("vitest", ["run", "--config", "tooling/llama-cpp/vitest.config.ts", ...extra]);
  },
  tarballs() {
    build();
    runScript("tooling/packaging/tarballs.ts", ...extra);
  },
  script() {
    install();
    runScript(...extra);
  },
  pnpm() {
    installPnpm();
    run("pnpm", extra);
  },
};

const chosen = tasks[task];
if (!chosen) {
  console.error(`Unknown task "${task}". Choose one of: ${Object.keys(tasks).join(", ")}.`);
  process.exit(2);
}
chosen();
