import { blocksOf, read } from "../pages.js";
import { example, type Setups, tickets } from "./parts.js";

const [candidate] = blocksOf(read("apps/docs/guides/few-labels.md")).filter(({ file }) => file === "candidate.yaml");

// Users give the example's prompt a thumb up wherever it names the right team.
const thumbs = `
import { readTable } from "@x/evaluator";
import { createWhetstone } from "@x/integration";

const whetstone = await createWhetstone();
for (const [at, { values }] of (await readTable("tickets.csv")).records.entries()) {
  const reply = await whetstone.execute("triage", { text: values.text }, { user: "user-" + at });
  await whetstone.feedback(reply.id, { type: reply.text === values.expected ? "USER_POSITIVE" : "USER_NEGATIVE" });
}
await whetstone.close();
`;

export const improving: Setups = {
  "README.md": { files: { "tickets.csv": tickets }, after: "whetstone show triage@production", prints: ["triage@2"] },
  "tutorial.md": { prints: ["Verdict: better", "billing"] },
  "guides/labels.md": { prints: ["macro-f1", "With no language model"] },
  "guides/extraction.md": { prints: ["fields.supplier", "Verdict:"] },
  "guides/cheaper-model.md": { prints: ["Proven no worse", "On 1,000 rows"] },
  "guides/few-labels.md": { prints: ["Its proof waits for people"] },
  "reference/blind-tests.md": {
    files: { ...example, "candidate.yaml": candidate?.code ?? "", "thumbs.mjs": thumbs },
    before: "whetstone commit triage.yaml; node thumbs.mjs",
    prints: ["triage@1 against triage@2", "better\n", "Agreement"],
  },
};
