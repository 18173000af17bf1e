// Runs an application on each official Langfuse SDK against a server. tooling/scripts/check-langfuse.sh starts it.
import { deepStrictEqual as equal } from "node:assert";
import { execFile } from "node:child_process";
import { after, before, describe, it } from "node:test";
import { promisify } from "node:util";
import { scriptedModel } from "@x/core";
import { createWhetstone, type Whetstone } from "@x/integration";
import { type Server, startServer } from "@x/server";

const apps = {
  JavaScript: [process.execPath, ".tools/langfuse/app.mjs"],
  Python: [".tools/langfuse/venv/bin/python", "tooling/langfuse/langfuse_app.py"],
} as const;
const name = "支援/triage 100%";
const text = "<My card> & $&";
const history = [{ role: "user", content: "Hi" }];

/** Nothing is inherited, so no other address, key or proxy can reach the SDK. */
const envFor = ({ url }: Server, secret: string) => ({
  LANGFUSE_BASE_URL: url,
  LANGFUSE_HOST: url,
  LANGFUSE_PUBLIC_KEY: "whetstone",
  LANGFUSE_SECRET_KEY: secret,
  DO_NOT_TRACK: "1",
  PYTHONUTF8: "1",
});

for (const major of ["6", "7"]) {
  it(`has a scored generation of AI SDK ${major} become feedback and a row`, async (context) => {
    const whetstone = await createWhetstone({ db: ":memory:", model: scriptedModel(() => ""), env: {} });
    await whetstone.commit("triage", { system: "Route it.", template: "Message: {{text}}" });
    await whetstone.promote("triage");
    const { secret } = await whetstone.keys.create({ name: "app", scopes: ["admin"] });
    const server = await startServer({ whetstone, port: 0 });
    context.after(() => server.close().then(whetstone.close));
    await promisify(execFile)(process.execPath, [".tools/langfuse/ai-sdk.mjs", major], { env: envFor(server, secret) });
    const executions = (await whetstone.records.executions()).items;
    equal(
      executions.map(({ user, inputTokens, outputTokens }) => [user, inputTokens, outputTokens]),
      [["ann", 12, 3]],
    );
    const { rows } = await whetstone.exportFeedback("triage");
    equal(
      rows.map(({ text, expected }) => [text, expected]),
      [["My card is gone", "cards"]],
    );
  });
}

for (const [language, [program, file]] of Object.entries(apps)) {
  describe(`Langfuse's ${language} SDK`, () => {
    let whetstone: Whetstone;
    let server: Server;
    let seen: Record<string, unknown>;
    const feedbackOn = async (number: number) =>
      (await whetstone.records.list({ name, version: (await whetstone.prompts.get({ name, number })).id })).items;

    before(async () => {
      const config = { langfuse: { scores: { stars: { worst: 1, best: 5 } } } };
      whetstone = await createWhetstone({ db: ":memory:", model: scriptedModel(() => ""), env: {}, config });
      await whetstone.commit("improved", {
        sections: [
          { role: "system", name: "task", content: "Route it." },
          { role: "system", name: "format", content: 'Answer like {"a": {"team": 1}}' },
          { role: "user", content: "Message: {text}}" },
        ],
        examples: [{ input: { text: "{text} <b>" }, output: "cards" }],
      });
      await whetstone.promote("improved");
      const { secret } = await whetstone.keys.create({ name: "app", scopes: ["admin"] });
      server = await startServer({ whetstone, port: 0 });
      const env = envFor(server, secret);
      const { stdout, stderr } = await promisify(execFile)(program, [file, name], { env, timeout: 180_000 });
      // The one failure that the application asks for is fetching the prompt that it deleted.
      const complaints = stderr.split("\n").filter((line) => /score|span|export/i.test(line));
      equal(complaints, []);
      seen = JSON.parse(stdout);
    });
    after(async () => {
      await server?.close();
      await whetstone?.close();
    });

    it("creates prompts, and fetches them by label and by version", () => equal(seen.versions, [1, 2, 1, 2]));
    it("moves a label", () => equal(seen.details, [{ model: "small" }, "Shorter", ["production", "latest"]]));
    it("lists prompts", () => equal(seen.listed, [[name, [1, 2]]]));
    it("deletes a prompt", () => equal(seen.fellBack, true));
    it("renders an include, a placeholder and a role of its own", () =>
      equal(seen.messages, [
        { role: "developer", content: "Be {brief}." },
        ...history,
        { role: "user", content: text },
      ]));
    it("renders a version with sections and examples as Whetstone does", async () =>
      equal(seen.improved, await whetstone.render("improved", { text })));
    it("has a score on a generation become feedback on version 2", async () => {
      const found = (await feedbackOn(2)).map(({ type, score, comment, execution }) => {
        const { user, input, output, model, inputTokens } = execution ?? {};
        return [type, score, comment, user, input, output, model, inputTokens];
      });
      equal(found, [["USER_NEGATIVE", 0, "Wrong team", "ann", { history, text }, "cards", "small", 12]]);
    });
    it("has a score on a trace become feedback on version 1", async () => {
      const found = (await feedbackOn(1)).map(({ type, execution }) => [type, execution?.output]);
      equal(found, [["USER_POSITIVE", "billing"]]);
    });
  });
}
