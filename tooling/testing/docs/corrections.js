// Runs in a page's folder: users who have corrected the answers to the example's tickets.
import { readTable } from "@x/evaluator";
import { createWhetstone } from "@x/integration";

const whetstone = await createWhetstone();
for (const { values } of (await readTable("tickets.csv")).records) {
  const feedback = { input: { text: values.text }, correction: String(values.expected) };
  await whetstone.feedback({ prompt: "triage" }, { type: "USER_NEGATIVE", ...feedback });
}
await whetstone.close();
