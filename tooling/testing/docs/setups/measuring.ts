import { asked, committed, example, questions, type Setups } from "./parts.js";

export const measuring: Setups = {
  "reference/evaluating.md": {
    files: example,
    after: "cat rows.csv drafts.csv",
    prints: ["model-labelled"],
  },
  "reference/datasets.md": { prints: ["I was charged twice"] },
  "reference/stored-datasets.md": {
    files: example,
    prints: ["dataset:tickets@1", "scorers"],
  },
  "reference/scorers.md": {
    files: {
      ...asked("sums"),
      "invoice.txt": "Read this invoice: {{text}}",
      "invoices.jsonl": '{"text": "Total: 12.50", "expected": {"total": 12.5}}\n',
      ...asked("quiz"),
      ...asked("help"),
      ...asked("post"),
    },
  },
  "reference/optimizers.md": committed,
  "reference/optimizer-methods.md": {
    files: { ...example, "reply.md": "Answer the customer: {{question}}", "questions.csv": questions },
    after: "whetstone improve triage.yaml --data tickets.csv --optimizer cot-distillation --traces traces.jsonl",
    prints: ["target [ 0, 0.5, 1 ]"],
  },
  "reference/prices.md": {
    files: asked("sums"),
    after: "whetstone eval sums.txt --data sums.csv --model openai:llama3.2:1b --prices prices.json",
    prints: ["$0.00"],
  },
};
