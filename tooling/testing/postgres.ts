// Throw-away PostgreSQL servers for tests and scripts. It needs nothing of vitest's.
import { execFile, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export interface Postgres {
  /** The URL, password included, of a new and empty database. `options` follow CREATE DATABASE. */
  newDatabase(options?: string): Promise<string>;
  /** Runs SQL in the database of a URL, and returns its rows as psql prints them: a line each, "|" between cells. */
  sql(url: string, statements: string): Promise<string>;
  /** `hard` is a crash: nothing is flushed, and the server recovers from its log. `whileDown` runs in between. */
  restart(options?: { hard?: boolean; whileDown?: () => unknown }): Promise<void>;
  stop(): Promise<void>;
}

const bin = findBinaries();

export const hasPostgres = bin !== undefined;
export const noPostgres = "PostgreSQL is absent; tooling/scripts/install-postgres.sh installs it.";
// A test file that imports this says why it skips. In CI nothing may be skipped for this reason.
if (!hasPostgres && process.env.CI) throw new Error(noPostgres);
if (!hasPostgres) console.warn(noPostgres);

function findBinaries(): string | undefined {
  const tools = fileURLToPath(new URL("../../.tools/postgres", import.meta.url));
  const versionsIn = (folder: string) =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .sort((a, b) => Number(b) - Number(a))
      .map((version) => join(folder, version, "bin"));
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...versionsIn("/usr/lib/postgresql"), `${tools}/bin`];
  return folders
    .filter((folder) => existsSync(join(folder, "initdb")))
    .map((folder) => dirname(realpathSync(join(folder, "initdb"))))
    .find((folder) => ["pg_ctl", "postgres", "psql"].every((name) => existsSync(join(folder, name))));
}

/**
 * Starts a server on a free loopback port. It goes, with its files, at `stop` or when this process ends in any way.
 * Without `fsync` it is quicker, and only a crash of the machine could show the difference.
 */
export async function startPostgres({ fsync = true } = {}): Promise<Postgres> {
  if (!bin) throw new Error(noPostgres);
  const folder = mkdtempSync(join(tmpdir(), "whetstone-postgres-"));
  const [data, log, passwordFile] = [join(folder, "data"), join(folder, "log"), join(folder, "password")];
  const password = randomBytes(12).toString("hex");
  writeFileSync(passwordFile, password);
  // PostgreSQL refuses to run as root.
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  const owner = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (owner) for (const path of [folder, passwordFile]) chownSync(path, owner.uid, owner.gid);
  const how = { ...owner, cwd: "/", env: { PATH: process.env.PATH, LC_ALL: "C", PGCLIENTENCODING: "UTF8" } };
  const run = (name: string, ...args: string[]) => promisify(execFile)(join(bin, name), args, how);

  // Its input closes when this process ends, even by SIGKILL. In a group of its own, it outlives a Ctrl-C.
  const cleanUp = 'read _; "$0" stop --mode=immediate --pgdata="$1/data"; rm -rf "$1"';
  const janitor = spawn("sh", ["-c", cleanUp, join(bin, "pg_ctl"), folder], {
    ...how,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const cleaned = once(janitor, "exit");
  janitor.unref();
  async function stop(): Promise<void> {
    janitor.ref();
    janitor.stdin.end();
    await cleaned;
  }

  const port = await freePort();
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -N 200`;
  const start = () =>
    run("pg_ctl", "start", `--pgdata=${data}`, `--log=${log}`, `--options=${settings} -c fsync=${fsync}`).catch(
      (cause) => {
        throw new Error(`PostgreSQL did not start:\n${readFileSync(log, "utf8")}`, { cause });
      },
    );
  const urlOf = (database: string) => `postgres://whetstone:${password}@127.0.0.1:${port}/${database}`;
  const sql = async (url: string, statements: string) =>
    (await run("psql", "-XAtq", `--dbname=${url}`, `--command=${statements}`)).stdout.trim();
  try {
    const login = ["--username=whetstone", `--pwfile=${passwordFile}`, "--auth=scram-sha-256"];
    await run("initdb", `--pgdata=${data}`, "--encoding=UTF8", "--no-sync", ...login);
    await start();
  } catch (error) {
    await stop();
    throw error;
  }

  let databases = 0;
  return {
    async newDatabase(options = "") {
      const name = `test_${++databases}`;
      await sql(urlOf("postgres"), `create database ${name} ${options}`);
      return urlOf(name);
    },
    sql,
    async restart({ hard = false, whileDown } = {}) {
      await run("pg_ctl", "stop", `--pgdata=${data}`, `--mode=${hard ? "immediate" : "fast"}`);
      try {
        await whileDown?.();
      } finally {
        await start();
      }
    },
    stop,
  };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
