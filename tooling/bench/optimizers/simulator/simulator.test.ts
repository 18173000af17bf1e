import type { Message } from "@x/core";
import { describe, expect, test } from "vitest";
import type { Labelled } from "../task.js";
import { simulatedModel } from "./simulator.js";
import { rulesOf, simulatedTask, worlds } from "./worlds.js";

const user = (content: string): Message => ({ role: "user", content });

describe.each(worlds)("the simulated task $name", (world) => {
  const { instruction, train, holdout, labels } = simulatedTask(world, 0);
  const model = simulatedModel(world, 0);
  const rules = [...rulesOf(world)];
  const ask = async (messages: Message[], sample = 0) => (await model.generate({ messages, sample })).text;
  const other = (label: string) => labels.find((each) => each !== label);

  async function score(system: string, examplesFor: (row: Labelled) => Labelled[] = () => []): Promise<number> {
    let right = 0;
    for (const row of holdout) {
      const shown = examplesFor(row).flatMap(({ message, label }): Message[] => [
        user(message),
        { role: "assistant", content: label },
      ]);
      right += Number((await ask([{ role: "system", content: system }, ...shown, user(row.message)])) === row.label);
    }
    return right / holdout.length;
  }

  test("right rules help most, examples partly, and wrong rules hurt", async () => {
    const topicOf = ({ message }: Labelled) => world.topics.find((topic) => message.includes(topic));
    const scores = [
      await score(`${instruction}\n${rules.map(([topic, label]) => `${topic} -> ${other(label)}`).join("\n")}`),
      await score(instruction),
      await score(instruction, (row) => train.filter((each) => topicOf(each) === topicOf(row)).slice(0, 2)),
      await score(`${instruction}\n${rules.map(([topic, label]) => `${topic} -> ${label}`).join("\n")}`),
    ];
    expect(scores).toEqual([...new Set(scores)].sort((a, b) => a - b));
    expect(scores.at(-1)).toBeGreaterThan(0.8);
  });

  test.each([
    ["Respond with a JSON object in the following order of fields: `label`.", '{"label":"X"}'],
    ["Start with the field `[[ ## label ## ]]`.", "[[ ## label ## ]]\nX\n\n[[ ## completed ## ]]"],
    ["<label>\n{label}\n</label>", "<label>\nX\n</label>"],
    ["Label (wire key: `label`)", "label: X"],
  ])("the format %j changes the wrapping and not the answer", async (format, reply) => {
    for (const { message } of holdout.slice(0, 10)) {
      const plain = await ask([user(`${message}\n${instruction}`)]);
      expect(await ask([user(`${instruction}\n${message}\n${format}`)])).toBe(reply.replace("X", plain));
    }
  });

  test.each([
    (current: string) => `<instruction>${current}</instruction>`,
    (current: string) => `\`\`\`\n${current}\n\`\`\``,
    (current: string) => `${current}\nNew Value (wire key: \`newValue\`)`,
  ])("reflections find, spoil and drop rules some of the time in format %#", async (show) => {
    const { message, label } = train[0] as Labelled;
    const [topic, stated] = rules.find(([each]) => !message.includes(each)) as [string, string];
    const kept = `For any ${topic}, answer ${stated}.`;
    const request = user(`${show(`${instruction}\n${kept}`)}\n${message} got ${other(label)}, not ${label}.`);
    const replies = await Promise.all(Array.from({ length: 400 }, (_, sample) => ask([request], sample)));
    const share = (holds: (reply: string) => boolean) => replies.filter(holds).length / replies.length;
    const added = (reply: string) => /answer (\w+)\./.exec(reply.replace(kept, ""))?.[1];

    expect(share((reply) => reply.includes(instruction))).toBe(1);
    expect(Math.abs(share((reply) => added(reply) === label) - 0.8 * world.insight)).toBeLessThan(0.08);
    expect(Math.abs(share((reply) => (added(reply) ?? label) !== label) - 0.2)).toBeLessThan(0.08);
    expect(Math.abs(share((reply) => !reply.includes(kept)) - 0.15)).toBeLessThan(0.08);
  });

  test("a rewrite keeps the placeholders of the instruction", async () => {
    expect(await ask([user(`<instruction>${instruction} {{message}}</instruction>`)])).toContain("{{message}}");
  });
});
