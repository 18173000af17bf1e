import { definePrompt, scriptedModel } from "@x/core";
import { rowsOf, tableOf, toolCallMatch } from "@x/evaluator";
import { expect, test } from "vitest";
import { optimize } from "../optimize.js";
import { descriptionsOf, withDescriptions } from "./descriptions.js";

const parameters = { type: "object", properties: { id: { type: "string" }, description: { type: "string" } } };
const tools = ["op1", "op2"].map((name) => ({ name, description: "Does things.", parameters }));
const agent = definePrompt({ system: "Help.", template: "{{text}}", tools });

test("only descriptions change, whatever the reply holds, and fields keep their order", () => {
  const line = {
    type: "object",
    properties: { total: { type: "number" }, count: { type: "integer", description: "Old" } },
  };
  const prompt = definePrompt({
    template: "{{text}}",
    outputSchema: { type: "object", properties: { lines: { type: "array", items: line } } },
  });
  const changed = withDescriptions(prompt, "outputSchema", {
    "lines.total": "With tax",
    "lines.count": { type: "string" },
    extra: "New",
  });
  expect(Object.entries(descriptionsOf(changed, "outputSchema"))).toEqual([
    ["lines", ""],
    ["lines.total", "With tax"],
    ["lines.count", "Old"],
  ]);
  expect(withDescriptions(changed, "outputSchema", { "lines.total": "" })).toEqual(prompt);
  expect(Object.keys(descriptionsOf(agent, "tools")).slice(0, 3)).toEqual(["op1", "op1.id", "op1.description"]);
});

const rows = (from: number) =>
  rowsOf(
    tableOf(
      Array.from({ length: 30 }, (_, at) => ({
        text: `${at % 2 ? "refund" : "track"} my order number ${from + at}`,
        expected: at % 2 ? "op2" : "op1",
      })),
    ),
    { variables: ["text"] },
  );

function improve(reply: object, fixedSchemas?: boolean) {
  const model = scriptedModel(({ messages, tools = [] }) => {
    const tool =
      tools.find(({ description }) => description?.includes(messages.at(-1)?.content.split(" ")[0] ?? "")) ?? tools[0];
    return { text: "", toolCalls: [{ id: "1", name: tool?.name ?? "", arguments: {} }] };
  });
  const rewriter = scriptedModel(({ messages }) =>
    messages[0]?.content.includes("these descriptions") ? `Here: ${JSON.stringify(reply)}` : "Help well.",
  );
  const scorer = toolCallMatch();
  return optimize(agent, {
    model,
    rewriter,
    scorer,
    train: rows(0),
    validation: rows(100),
    budget: { calls: 200 },
    fixedSchemas,
  });
}

test("auto mends the descriptions of an agent's tools", async () => {
  const { prompt, history } = await improve({ op2: "Gives a refund.", "op2.id": "The order's number." });
  expect(prompt.tools?.[1]).toMatchObject({
    name: "op2",
    description: "Gives a refund.",
    parameters: { properties: { id: { type: "string", description: "The order's number." } } },
  });
  expect(history.find(({ chosen }) => chosen)).toMatchObject({ origin: "reflection on the tools (gepa)", score: 1 });
  expect((await improve({ op2: "Gives a refund." }, true)).prompt.tools).toEqual(agent.tools);
});

test("a description that copies a row is rejected like any other text", async () => {
  const { history } = await improve({ op2: "For refund my order number 101" });
  expect(history[1]?.rejected).toMatch(/copies a row's input/);
});
