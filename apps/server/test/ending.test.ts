import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createWhetstone } from "@x/integration";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { hasPostgres, noPostgres } from "../../../tooling/testing/postgres.js";
import { postgres } from "../../../tooling/testing/store-locations.js";
import { startServer } from "../src/index.js";

const app = fileURLToPath(new URL("ending-app.mjs", import.meta.url));
const ends = { exit: 3, throw: 1, SIGTERM: "SIGTERM", SIGINT: "SIGINT", "own handler": 7, "last listener": "SIGTERM" };

/** Runs the application, and gives how it ended and what it left in the store. */
async function ending(how: string, kind: string, db = join(tempFolder({}), "store.db")) {
  const whetstone = await createWhetstone({ db });
  const server = await startServer({ whetstone, port: 0 });
  onTestFinished(() => server.close().then(whetstone.close));
  await whetstone.commit("p", "Hello");
  await whetstone.feedback("a", { type: "USER_POSITIVE" });
  const end = await new Promise((resolve) => {
    const args = [app, how, kind, kind === "client" ? server.url : db];
    execFile(process.execPath, args, { timeout: 60_000, killSignal: "SIGKILL" }, (error) =>
      resolve(error?.signal ?? error?.code),
    );
  });
  const outputs = (await whetstone.records.executions()).items.map(({ output }) => output);
  return { end, outputs, linked: (await whetstone.records.list({ name: "p" })).items.length };
}

const saved = { outputs: Array(3).fill("Ring [phone]"), linked: 1 };

test.each(Object.entries(ends).flatMap((end) => ["facade", "client"].map((kind) => [kind, ...end])))(
  "the records of a %s outlive %s, and the process ends with %s",
  async (kind, how, end) => expect(await ending(`${how}`, `${kind}`)).toEqual({ end, ...saved }),
);

test("records that an asynchronous hook cannot redact in time are stored without their texts", async () => {
  expect(await ending("async hook", "facade")).toEqual({ end: 3, outputs: Array(3).fill(undefined), linked: 1 });
});

test.for(["exit", "SIGTERM"] as const)("records outlive %s on PostgreSQL", async (how, { skip }) => {
  skip(!hasPostgres, noPostgres);
  expect(await ending(how, "facade", await (await postgres()).newDatabase())).toEqual({ end: ends[how], ...saved });
});
