import { createHash } from "node:crypto";
import {
  asText,
  definePrompt,
  forModel,
  getsCandidate,
  isWhetstoneError,
  type Prompt,
  type PromptInput,
  render,
  seededRandom,
} from "@x/core";
import { anyPrompt, choices } from "./prompts.js";
import { alike, conversations, models, names, templatePieces, texts, values, words } from "./samples.js";

/** The start of the SHA-256 of the request's JSON, or else the error's code and what it names. */
function outcomeOf(given: Prompt, variables: string, model?: string): string {
  try {
    const prompt = forModel(given, model);
    const { settings, tools, outputSchema } = prompt;
    const json = JSON.stringify([render(prompt, JSON.parse(variables)), settings, tools, outputSchema]);
    return createHash("sha256").update(json).digest("hex").slice(0, 10);
  } catch (error) {
    if (!isWhetstoneError(error)) throw error;
    return `${error.code} ${error.code === "MISSING_VARIABLE" ? error.problem : (error.place?.field ?? "")}`;
  }
}

/** A prompt, and for each call its variables as JSON, its model and its outcome. */
function rendering(input: PromptInput, calls: readonly (readonly [variables: unknown, model?: string])[]) {
  const prompt = definePrompt(input);
  const cases = calls.map(([variables, model]) => {
    const json = JSON.stringify(variables);
    return [json, model ?? null, outcomeOf(prompt, json, model)];
  });
  return [prompt, cases];
}

export function vectors(seed: number, scale: number) {
  const random = seededRandom(seed);
  const { pick, maybe, some } = choices(random);
  const times = <T>(count: number, make: () => T) => Array.from({ length: count * scale }, make);
  // Parsed, since `10 ** n` differs in its last digit between releases of Node.
  const number = () =>
    ((random() - 0.5) * Number(`1e${Math.floor(random() * 40 - 14)}`)).toExponential(pick([0, 2, 16]));
  const plain = Object.fromEntries(names.flatMap((name, at) => (name.includes(".") ? [] : [[name, at]])));
  const pieces = [...templatePieces, ...times(30, () => some(6, () => pick(templatePieces)).join(""))];
  const user = (content: string) => ({ role: "user" as const, content });
  const anyCall = () => {
    const history = maybe(0.9, () => maybe(0.3, () => pick(conversations.slice(0, 6))) ?? []);
    const variables = {
      a: maybe(0.95, () => "A"),
      b: maybe(0.9, () => pick(["B", "no"])),
      c: maybe(0.5, () => 1),
      history,
    };
    return [variables, maybe(0.97, () => pick([pick(models), pick(models.slice(0, 2))]))] as const;
  };
  const addOns = (conditions: readonly object[]) => ({
    template: "?",
    variants: { addOns: conditions.map((when, at) => ({ name: `${at}`, when, content: `${at}` })) },
  });
  const conditionsOn = (value: unknown) => [
    ...(typeof value === "object" ? [] : [{ variable: "v", equals: value }]),
    ...(typeof value === "string" && value.trim() ? [{ variable: "v", contains: value }] : []),
  ];
  const nested = [{ b: { c: 1 }, 0: "zero", 1: null, "00": 0, length: "long" }, ["\ud83d", "\ude00"], "text", null];

  return {
    values: [...values, ...times(100, number)].map((json) => [json, asText(JSON.parse(json))]),
    renderings: [
      ...(["double", "single"] as const).flatMap((syntax) => [
        rendering({ syntax, messages: pieces.filter((piece) => !/\{ ?a\./.test(piece)).map(user) }, [[plain], [{}]]),
        rendering(
          { syntax, messages: pieces.map(user) },
          [...nested.map((a) => ({ ...plain, a })), { ...plain, a: nested[0], "a.b": "flat" }].map((each) => [each]),
        ),
      ]),
      rendering(
        "{a.0}{a.1} {a.length}",
        [...nested, []].map((a) => [{ a }]),
      ),
      rendering(
        "{{a}}{{b}}",
        texts.map((a) => [{ a, b: "\ude00{{a}}" }]),
      ),
      ...[{ messages: [{ slot: "history" }, user("?")] }, "No slot."].map((prompt) =>
        rendering(
          prompt,
          conversations.map((history) => [{ history }]),
        ),
      ),
      ...alike.map((group) =>
        rendering(
          addOns([{ variable: "v" }, ...group.flatMap(conditionsOn)]),
          [...group, undefined].map((v) => [{ v }]),
        ),
      ),
      rendering(
        addOns(words.map((family) => ({ family }))),
        models.map((model) => [{}, model]),
      ),
      ...times(100, () => rendering(anyPrompt(random), [anyCall(), anyCall(), anyCall(), anyCall()])),
    ],
    /** A rollout, its users, and for each a 1 where they get the candidate. */
    assignments: [0.5, 0.5, 0.5, 0.5, 0.1, 0.9, 1 / 3].map((share, at) => {
      const rollout = { id: `rollout-${at}`, share };
      const users = [...texts, ...times(20, () => random().toString(36).slice(2, 6))];
      return [rollout, users, users.map((each) => Number(getsCandidate(rollout, each))).join("")];
    }),
  };
}
