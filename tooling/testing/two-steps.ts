import type { ModelRequest } from "@x/core";
import type { Task } from "@x/evaluator";

/** A made-up program of two steps. Its scripted model gets a row right only if both prompts say "carefully". */
export const twoSteps = {
  prompts: {
    find: { system: "Find the number.", template: "Text: {{text}}" },
    tell: { system: "Tell its colour.", template: "Number: {{number}}" },
  },
  rows: (count: number) =>
    Array.from({ length: count }, (_, at) => ({
      text: `message <${at}>`,
      expected: ["red", "green", "blue"][at % 3] as string,
    })),
  task: Object.assign<Task, object>(
    async ({ input, run }) => (await run("tell", { number: (await run("find", { text: input.text })).text })).text,
    { inputs: ["text"] },
  ),
  answer({ messages }: Pick<ModelRequest, "messages"> | { messages: { content: string }[] }): string {
    const [system = "", asked = ""] = [messages[0]?.content, messages.at(-1)?.content];
    const rewritten = /<instruction>\n(.*)\n<\/instruction>/.exec(asked)?.[1];
    if (rewritten) return rewritten.replace(/( carefully)?\.$/, " carefully.");
    // Each step alone mends a third of the rows.
    const number = Number(/\d+/.exec(asked)?.[0]);
    const isFinding = asked.startsWith("Text");
    if (!system.includes("carefully") && number % 3 === Number(isFinding)) return "unsure";
    return isFinding ? String(number) : (["red", "green", "blue"][number % 3] ?? "unsure");
  },
};
