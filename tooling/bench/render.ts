// Renders a 1 KB template with five variables, beside precompiled Handlebars and LangChain's PromptTemplate.
import { strictEqual } from "node:assert";
import { compileTemplate, definePrompt, render, seededRandom } from "@x/core";
import { isolate } from "./isolated.js";
import { npmPeers } from "./peers.js";
import { isMain, median, type Row, tableOf } from "./rows.js";

type Values = Record<string, string>;
type Render = (values: Values) => string | Promise<string>;

const names = ["product", "customer", "plan", "language", "message"];
const prose = "Answer as a support agent would, and keep to the policy that applies to this account. ".repeat(3);
const textWith = (placeholder: (name: string) => string) =>
  names.map((name) => `${prose.slice(0, 190)}\n${placeholder(name)}\n`).join("");

const rounds = 9;
const roundMicros = 100_000;

export const templatePeers = () => npmPeers("templates", "handlebars@4.7.10", "@langchain/core@1.5.1");

export async function renderRows(): Promise<Row[]> {
  const load = templatePeers();
  const handlebars = load("handlebars");
  const text = textWith((name) => `{{${name}}}`);
  // A prompt is no HTML, so Handlebars is spared its escaping. LangChain gets its own, faster syntax.
  const precompiled = handlebars.template(new Function(`return ${handlebars.precompile(text, { noEscape: true })}`)());
  const chain = load("@langchain/core/prompts").PromptTemplate.fromTemplate(textWith((name) => `{${name}}`));
  const template = compileTemplate(text);
  const prompt = definePrompt(text);

  const times = await race({
    "`compileTemplate(text).render`": template.render,
    "`render(prompt, variables)`": (values) => render(prompt, values)[0]?.content ?? "",
    Handlebars: precompiled,
    LangChain: (values) => chain.format(values),
  });
  const shown = (nanos: number) => `${Math.round(nanos).toLocaleString("en")} ns`;
  return [...times].slice(0, 2).flatMap(([way, ours]) =>
    Object.entries({ Handlebars: 5, LangChain: 40 }).map(([name, atLeast]) => {
      const peer = times.get(name) ?? Number.NaN;
      return { work: `${way}, ${name}`, ours: shown(ours), peer: shown(peer), ratio: peer / ours, target: { atLeast } };
    }),
  );
}

/** The median CPU nanoseconds of one rendering by each. They take turns, so that a busy moment slows all alike. */
async function race(renderers: Record<string, Render>): Promise<Map<string, number>> {
  const inputs = variedValues();
  const runners = Object.entries(renderers).map(([name, run]) => ({ name, run, times: [] as number[] }));
  for (const values of inputs) {
    const expected = textWith((name) => values[name] ?? "");
    for (const { name, run } of runners) strictEqual(await run(values), expected, `${name} rendered another text.`);
  }
  for (let round = 0; round < rounds; round++) {
    for (const { run, times } of runners) times.push(await time(run, inputs));
  }
  return new Map(runners.map(({ name, times }) => [name, median(times)]));
}

async function time(run: Render, inputs: readonly Values[]): Promise<number> {
  const start = process.cpuUsage();
  let [count, micros, checksum] = [0, 0, 0];
  while (micros < roundMicros) {
    for (const values of inputs) {
      const result = run(values);
      const text = typeof result === "string" ? result : await result;
      // V8 keeps a sum of strings as a tree of its pieces. Reading a character makes it copy them out, as sending would.
      checksum += text.charCodeAt(text.length >> 1);
    }
    count += inputs.length;
    const { user, system } = process.cpuUsage(start);
    micros = user + system;
  }
  strictEqual(checksum > 0, true);
  return (micros * 1000) / count;
}

/** Through JSON, so that they are the flat strings and plain objects that a request brings. */
function variedValues(): Values[] {
  const random = seededRandom(1);
  const words = ["refund", "R&D's", "<b>", "{{plan}}", "$&", "café", "order", "1,204", '"late"', "parcel"];
  const phrase = () => Array.from({ length: 1 + random() * 6 }, () => words[Math.floor(random() * words.length)]);
  const valuesOf = () => Object.fromEntries(names.map((name) => [name, phrase().join(" ")]));
  return JSON.parse(JSON.stringify(Array.from({ length: 1000 }, valuesOf)));
}

if (isMain(import.meta.url)) {
  isolate(templatePeers);
  console.log(tableOf(await renderRows()));
}
