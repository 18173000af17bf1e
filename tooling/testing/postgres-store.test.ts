import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { inspect } from "node:util";
import { openStore } from "@x/store";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tempFolder } from "./files.js";
import { hasPostgres } from "./postgres.js";
import { postgres, testStore } from "./store-locations.js";
import { fillStore, sealed } from "./whole-store.js";

const note = (id: string) => [{ kind: "note", id, at: 1, body: id }];

async function refused(url: string, code: string, words: string, password = "s3cret") {
  const error = await openStore(url).catch((caught) => caught);
  expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
  expect(inspect(error, { depth: 9, showHidden: true })).not.toContain(password);
}

async function listen(onSocket: Parameters<typeof createServer>[1]) {
  const server = createServer(onSocket).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

test.each([
  ["postgres://u:1/s3cret@127.0.0.1/db", "malformed"],
  ["postgres://u:s3cret@127.0.0.1:port/db", "malformed"],
  ["postgres://u:s3cret@127.0.0.1/db?schema=a;b", "schema's name"],
  ["postgres://u:s3cret@127.0.0.1/db?pool_size=0", "pool_size"],
  ["postgres:/u:s3cret@127.0.0.1/db", "no path"],
  ["host=127.0.0.1 password=s3cret", "no path"],
])("%s is refused without its password", (url, words) => refused(url, "INVALID_ARGUMENT", words));

test("a server that never answers is given up on", async () => {
  const port = await listen((socket) => socket.resume());
  await refused(`postgresql://u@127.0.0.1:${port}/db?connect_timeout=1&password=s3cret`, "STORE_FAILED", "be reached");
});

describe.skipIf(!hasPostgres)("PostgreSQL", () => {
  async function start(options?: string) {
    const server = await postgres();
    const url = await server.newDatabase(options);
    return { ...server, url, password: new URL(url).password, sql: (text: string) => server.sql(url, text) };
  }

  test("takes psql's values, and names the setting when TLS is missing", async () => {
    const { url, password } = await start();
    const store = await testStore(`${url}?sslmode=prefer&connect_timeout=0`);
    expect(await store.prompts.names()).toEqual([]);
    await refused(`${url}?sslrootcert=system`, "STORE_FAILED", "has no TLS", password);
  });

  test("a read that gives up on a lock leaves no backend waiting", async () => {
    const { url, sql } = await start();
    const store = await testStore(`${url}?pool_size=2&statement_timeout=100`);
    const count = (where: string) => sql(`select count(*) from pg_stat_activity where ${where}`);
    const locked = sql("begin; lock whetstone_store.prompts; select pg_sleep(60)").catch(() => {});
    await vi.waitFor(async () => expect(await count("wait_event = 'PgSleep'")).toBe("1"), 30_000);
    const reads = await Promise.allSettled(Array.from({ length: 6 }, () => store.prompts.names()));
    expect(reads.map(({ status }) => status)).not.toContain("fulfilled");
    expect(Number(await count("wait_event_type = 'Lock'"))).toBeLessThanOrEqual(2);
    await sql("select pg_terminate_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'");
    await locked;
  });

  test("a role that owns both schemas runs jobs, and one that owns only the first is told why not", async () => {
    const { url, sql } = await start();
    await sql("create role tenant login password 'x'; create schema whetstone_store authorization tenant");
    const own = url.replace(/whetstone:\w+@/, "tenant:x@");
    expect(await (await testStore(own)).diagnose?.({ thorough: true })).toContain("whetstone_store_jobs");
    await sql("create schema whetstone_store_jobs authorization tenant");
    const store = await testStore(own);
    await store.jobs.add([{ type: "t", payload: {} }]);
    expect(await store.diagnose?.({ thorough: true })).toBeUndefined();
  });

  test("says what is wrong with a login, a database or a schema", async () => {
    const { url, password, sql, newDatabase } = await start();
    await refused(url.replace(password, "s3cret"), "STORE_FAILED", "refused the login");
    await refused(`${url}_absent`, "STORE_FAILED", "no such database", password);
    await refused(await newDatabase("encoding LATIN1 template template0"), "STORE_FAILED", "LATIN1", password);
    await sql("create table prompts (a int)");
    await refused(`${url}?schema=public`, "STORE_FAILED", "not a Whetstone store", password);

    await sql("create user guest password 's3cret'; create schema theirs authorization guest");
    const guest = url.replace(`whetstone:${password}`, "guest:s3cret");
    await refused(guest, "STORE_FAILED", "denied access");
    await fillStore(await testStore(`${guest}?schema=theirs`));
  });

  test("leaves an application's tables alone, whatever the database's settings", async () => {
    const { url, sql } = await start();
    await sql(`create table documents as select 1 as mine; create table feedback (a int);
      alter database ${new URL(url).pathname.slice(1)} set extra_float_digits = 0`);
    const [store] = await Promise.all([testStore(url), testStore(url), testStore(url), testStore(url)]);
    await fillStore(store);
    expect((await store.verify()).faults).toEqual([]);
    expect(await sql("select * from documents")).toBe("1");
    const columns = "from information_schema.columns where table_schema = 'whetstone_store' and data_type = 'text'";
    expect(await sql(`select distinct coalesce(collation_name, 'none') ${columns}`)).toBe("C");

    await sql("drop table whetstone_store.looks; update whetstone_store.documents set body = '{' where id = 'n1'");
    expect((await store.verify()).faults).toMatchObject([{ table: "looks" }, { table: "documents" }]);

    await sql("update whetstone_store.whetstone_format set format = 999");
    await expect(store.documents.write(note("a"))).rejects.toMatchObject({ code: "STORE_TOO_NEW" });
    await refused(url, "STORE_TOO_NEW", "format 999");
  });

  test("a stuck write holds up no other, and fails at its time limit", async () => {
    const { url, sql } = await start();
    const store = await testStore(url);
    await sql(`create function stall() returns trigger language plpgsql as $$ begin
        while not exists (select from pg_tables where tablename = 'go') loop perform pg_sleep(0.01); end loop;
        return new; end $$;
      create trigger stall before insert on whetstone_store.documents for each row when (new.id = 'stuck') execute function stall();
      create trigger stall before insert on whetstone_store.executions for each row when (new.id = 'stuck') execute function stall()`);
    const run = (id: string) => ({ executions: [sealed({ id, at: 1, name: "p", version: "v", success: true })] });
    const stuck = [store.documents.write(note("stuck")), store.feedback.add(run("stuck"))];
    const sleepers = "select count(*) from pg_stat_activity where wait_event = 'PgSleep'";
    await vi.waitFor(async () => expect(await sql(sleepers)).toBe("2"), 60_000);

    await store.feedback.add(run("quick"));
    await store.feedback.add({
      feedback: [sealed({ id: "f", at: 1, type: "TIMEOUT", severity: 1, executionId: "quick" })],
    });
    await store.documents.write(note("quick"));
    await store.answers.set("k", { text: "a" });
    const hasty = await testStore(`${url}?statement_timeout=100`);
    await expect(hasty.documents.write(note("stuck"))).rejects.toThrow("took too long");
    await sql("create table go ()");
    expect(await Promise.all(stuck)).toMatchObject([true, { executions: 1 }]);
  });

  test("an export is one moment's state while writes go on", async () => {
    const store = await testStore((await start()).url);
    let exported = false;
    const exporting = store.exportTo(join(tempFolder(), "a.jsonl")).finally(() => {
      exported = true;
    });
    for (let at = 0; !exported; at++) {
      const executions = [sealed({ id: `${at}`, at, name: "p", version: "v", success: true })];
      await store.feedback.add({ executions, feedback: [sealed({ id: `${at}`, at, type: "TIMEOUT", severity: 1 })] });
    }
    const { rows } = await exporting;
    expect(rows.executions).toBe(rows.feedback);
  });

  test.each([
    ["insert into", true],
    ["commit\0", false],
  ])("a connection cut after %j writes once, and is retried: %s", async (trigger, retried) => {
    const { url } = await start();
    const through = new URL(url);
    let armed = false;
    const port = await listen((client) => {
      const server = connect(Number(new URL(url).port), "127.0.0.1");
      let cutting = false;
      client.on("data", (chunk) => {
        if (armed && chunk.includes(trigger)) [armed, cutting] = [false, true];
      });
      server.on("data", (chunk) => (cutting ? client.destroy() : client.write(chunk)));
      client.on("close", () => server.destroy()).pipe(server);
      for (const socket of [client, server]) socket.on("error", () => {});
    });
    through.port = String(port);
    const { documents } = await testStore(through.href);
    armed = true;
    const outcome = await documents.write(note("a")).catch(({ message }) => message);
    expect([armed, outcome]).toEqual([false, retried || expect.stringContaining("may or may not have been stored")]);
    expect(await documents.get("note", "a")).toMatchObject({ revision: 1 });
  });

  test("a store outlives a crash of the server, with all that was acknowledged", async () => {
    const { url, password, restart } = await start();
    const { documents } = await testStore(url);
    await Promise.all(["a", "b", "c"].map((id) => documents.write(note(id))));
    async function whileDown() {
      await expect(documents.get("note", "a")).rejects.toThrow("cannot be reached");
      await refused(url, "STORE_FAILED", "cannot be reached", password);
    }
    await restart({ hard: true, whileDown });
    expect(await documents.list({ kind: "note", limit: 9 })).toHaveLength(3);
  });
});
