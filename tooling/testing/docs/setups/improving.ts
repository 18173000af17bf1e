import { example, type Setups, shipped, tickets } from "./parts.js";

export const improving: Setups = {
  "tutorial.md": { after: "whetstone rollback triage", prints: ["Verdict: better"] },
  "guides/cheaper-model.md": { files: example, prints: ["On 1,000 rows"] },
  "guides/few-labels.md": {
    files: { ...example, "inputs.csv": [tickets.split("\n")[0], ...tickets.split("\n").slice(200, 260)].join("\n") },
    before: `${shipped.before}; whetstone commit shorter.yaml --name triage`,
    prints: ["triage@1 against triage@2", "Its proof waits for people"],
  },
};
