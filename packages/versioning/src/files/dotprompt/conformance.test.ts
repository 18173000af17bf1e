import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createRenderer, isWhetstoneError, type Variables } from "@x/core";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { publicData, tempFolder } from "../../../../../tooling/testing/files.js";
import { dotpromptEngine, readPromptFile } from "../../index.js";

type Turn = { role: string; content: { text: string }[] };
type Data = { input?: Variables; messages?: Turn[] };
interface Case {
  desc: string;
  data?: Data;
  options?: { input?: { default: Variables } };
  expect: { messages: Turn[]; config?: object; input?: { schema?: object }; output?: { schema: object } };
}
interface Suite {
  name: string;
  template: string;
  data?: Data;
  partials?: Record<string, string>;
  resolverPartials?: Record<string, string>;
  tests: Case[];
}

const asMessages = (turns: Turn[] = []) =>
  turns.map(({ role, content }) => ({
    role: role === "model" ? "assistant" : role,
    content: content.map(({ text }) => text).join(""),
  }));

/** Throws where the case renders otherwise than it should. */
async function check(suite: Suite, { desc, data, options, expect: wanted }: Case): Promise<void> {
  const partials = Object.entries({ ...suite.partials, ...suite.resolverPartials });
  const files = Object.fromEntries(partials.map(([name, text]) => [`_${name}.prompt`, text]));
  // Whetstone refuses a prompt with no text, so a case that is front matter alone gets a word.
  const filler = wanted.messages.length === 0 ? "Text" : "";
  // Whetstone takes defaults from the file only. Front matter trims the template, so an empty value guards its end.
  const source = options?.input
    ? `---\ninput: ${JSON.stringify({ default: { ...options.input.default, end: "" } })}\n---\n${suite.template}{{end}}`
    : suite.template + filler;
  const prompt = await readPromptFile(join(tempFolder({ ...files, "a.prompt": source }), "a.prompt"));
  const { input, messages: history } = { ...suite.data, ...data };
  const renderer = await createRenderer(prompt, { dotprompt: dotpromptEngine });
  const { messages } = await renderer({ ...input, ...(history && { history: asMessages(history) }) });
  const title = `${suite.name}: ${desc}`;
  expect(messages, title).toEqual(filler ? [{ role: "user", content: filler }] : asMessages(wanted.messages));
  expect(prompt.settings, title).toEqual(wanted.config);
  expect(prompt.inputSchema, title).toEqual(wanted.input?.schema);
  expect(prompt.outputSchema, title).toEqual(wanted.output?.schema);
}

test("every case of dotprompt's own suite passes or is refused by name", async (context) => {
  const folder = publicData(context, "dotprompt/spec");
  const outcomes: Record<string, number> = {};
  for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".yaml"),
  )) {
    for (const suite of parse(readFileSync(join(folder, file), "utf8")) as Suite[]) {
      for (const each of suite.tests) {
        const outcome = await check(suite, each).then(
          () => "passed",
          (error) => {
            if (!isWhetstoneError(error)) throw error;
            return error.problem;
          },
        );
        outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
      }
    }
  }
  expect(outcomes).toMatchInlineSnapshot(`
    {
      "The dotprompt key "custom" is not supported.": 1,
      "The output schema cannot be read: Picoschema: could not find schema with name 'Foo'.": 2,
      "The prompt has no place for the "history" given.": 1,
      "Whetstone does not render the context variable "@auth.email".": 3,
      "Whetstone does not render the context variable "@state.count".": 3,
      "Whetstone does not render the helper "media".": 4,
      "Whetstone does not render the helper "section".": 2,
      "passed": 101,
    }
  `);
});
