import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { labelledRows } from "../../../tooling/testing/simulated.js";
import { csvOf, project } from "./cli.js";

const files = { "p.txt": "Colour of {{text}}?", "rows.csv": csvOf(labelledRows(60)) };
const data = ["--data", "rows.csv"];

/** Everything that the commands printed, wrote or stored. */
function leftBy(folder: string, results: { stdout: string; stderr: string }[]): string[] {
  const written = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return [
    ...results.flatMap(({ stdout, stderr }) => [stdout, stderr]),
    ...written.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")),
  ].flatMap((text) => text.match(/.{0,80}hush\d.{0,20}/g) ?? []);
}

test("the password and the key of a base URL are in no output, report or stored run", async () => {
  // Some rows fail, with a message that repeats the request's address and its password.
  const { run, server, folder } = await project(files, ({ path, headers, messages }) => {
    const login = atob(String(headers.authorization).replace("Basic ", ""));
    const fails = /<\d?7>/.test(messages.at(-1)?.content ?? "");
    return fails ? { status: 400, body: { error: { message: `Bad request to ${path} by ${login}` } } } : "red";
  });
  const url = (key: string) => `${server.url.replace("//", "//ann:hush1pass@")}?code=${key}`;
  const flags = [...data, "--base-url", url("hush2key")];
  const reports = ["csv", "json", "xml", "md"].flatMap((kind) => ["--out", `report.${kind}`]);
  const results = [
    await run("eval", "p.txt", ...flags, "--json"),
    await run(
      "compare",
      "p.txt",
      "p.txt",
      ...flags,
      "--candidate-base-url",
      url("hush3key"),
      ...reports,
      "--report",
      "r.html",
    ),
    await run("improve", "p.txt", ...flags, "--budget", "120"),
    await run("improve", "p.txt", ...flags, "--budget", "120", "--json"),
    await run("export", "store.jsonl"),
  ];
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0]);
  expect(results[2]?.stdout).toContain(`--base-url '${server.url.replace("//", "//***@")}?code=***'`);
  await server.close();
  results.push(await run("eval", "p.txt", ...flags, "--seed", "1", "--retries", "0", "--json"));
  expect(results[5]?.code).toBe(1);
  expect(leftBy(folder, results)).toEqual([]);
});

test.each(["http://ann:hush1@127.0.0.1/v1?key=hush2", "postgres://ann:hush1@127.0.0.1/app?password=hush2"])(
  "%s in the wrong place is neither printed nor stored",
  async (url) => {
    const { run, folder } = await project(files);
    const results = [
      await run("eval", "p.txt", ...data, `--bsae-url=${url}`),
      await run("eval", url, ...data, "--json"),
      await run("eval", "p.txt", "--data", url, "--json"),
      await run("eval", "p.txt", ...data, "--model", url, "--json"),
      await run("eval", "p.txt", ...data, "--budget", url),
    ];
    expect(results.map(({ code }) => code)).toEqual([2, 2, 2, 2, 2]);
    expect(leftBy(folder, results)).toEqual([]);
  },
);
