import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { libraries, root } from "../packaging/workspace.js";
import { startChatServer } from "../testing/chat-server.js";
import { complaint, stranger, suiteTarball } from "./stranger.js";

/** It reaches the libraries that are loaded on demand: SQLite, a provider, YAML, schemas, Handlebars, Jinja, Parquet. */
const program = `
import { createWhetstone } from "whetstone";
import { isWhetstoneError } from "whetstone/core";
import { decodeText } from "whetstone/formats";
import { readPromptFile } from "whetstone/versioning";
${libraries.map(({ folder }) => `export * as ${basename(folder)} from "whetstone/${basename(folder)}";`).join("\n")}

export async function main() {
  const whetstone = await createWhetstone({ model: "openai:scripted" });
  const answers: string[] = [];
  for (const file of ["p.yaml", "p.prompt", "p.j2"]) {
    await whetstone.commit("p", await readPromptFile(file));
    answers.push((await whetstone.execute("p", { text: "Hello" }, { user: "u" })).text);
  }
  const { score } = await whetstone.evaluate("p", { data: "rows.csv" });
  const refusal = await whetstone.evaluate("p", { data: "rows.parquet" }).catch((error: unknown) => error);
  await whetstone.close();
  const text = decodeText(Buffer.from("\\ufeffGrüße", "utf16le"));
  return { answers, score, text, refusal: isWhetstoneError(refusal) && refusal.problem.includes("Parquet") };
}
`;

const answer = '{"team":"billing"}';
const expected = { answers: [answer, answer, answer], score: 1, text: "Grüße", refusal: true };
const files = {
  "app.ts": program,
  "app.test.js": `test("it runs", async () => expect(await require("./out/app").main()).toEqual(${JSON.stringify(expected)}), 120000);`,
  "p.yaml": "template: '{{text}}'\noutputSchema: { type: object, properties: { team: { pattern: '^b' } } }\n",
  "p.prompt": "---\ninput:\n  schema:\n    text: string\n---\n{{#if text}}{{text}}{{/if}}",
  "p.j2": "{% if text %}{{ text | upper }}{% endif %}",
  "rows.csv": `text,expected\nHi,"${answer.replaceAll('"', '""')}"\n`,
  "rows.parquet": "PAR1 cut off",
};

test("a CommonJS project compiles with NestJS's old and new settings, and runs in Node and in Jest", async () => {
  const server = await startChatServer(() => answer);
  onTestFinished(server.close);
  const user = await stranger({ more: { OPENAI_BASE_URL: server.url } });
  await user.install(suiteTarball(), "jest@30", "@types/node@20");
  for (const [name, text] of Object.entries(files)) writeFileSync(join(user.folder, name), text);

  const tsc = [join(root, "node_modules/.bin/tsc"), "--strict", "--skipLibCheck", "--target", "es2021"] as const;
  for (const module of ["commonjs", "node16", "nodenext"]) {
    await user.run(...tsc, "--types", "node", "--module", module, "--outDir", "out", "app.ts").catch(complaint);
  }
  const main = 'require("./out/app").main().then((result) => console.log(JSON.stringify(result)))';
  expect(JSON.parse((await user.run("node", "--eval", main).catch(complaint)).stdout)).toEqual(expected);
  await user.run(join(user.folder, "node_modules/.bin/jest")).catch(complaint);
});
