import { asked, committed, example, field, questions, type Setups } from "./parts.js";

export const measuring: Setups = {
  "reference/evaluating.md": {
    files: {
      ...example,
      "chat.yaml": "messages: [{ slot: history }, { role: user, content: '{{text}}' }]",
    },
    before: committed.before,
    after: "whetstone eval chat.yaml --data chats.jsonl; cat rows.csv drafts.csv",
    prints: ["model-labelled"],
  },
  "reference/datasets.md": { prints: ["I was charged twice"] },
  "reference/stored-datasets.md": {
    files: example,
    given: {
      ID: `$(whetstone runs list --json | ${field("runs.at(-1).id")})`,
      LATER: `$(whetstone runs list --json | ${field("runs[0].id")})`,
    },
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
      "graded.csv": "output,label\nThank you for asking.,pass\nGo away.,fail\n",
    },
  },
  "reference/optimizers.md": committed,
  "reference/optimizer-methods.md": {
    files: { ...example, "reply.md": "Answer the customer: {{question}}", "questions.csv": questions },
    before: committed.before,
    after: "whetstone improve triage --data tickets.csv --optimizer cot-distillation --traces traces.jsonl",
    prints: ["target [ 0, 0.5, 1 ]"],
  },
  "reference/prices.md": {
    files: asked("sums"),
    after: "whetstone eval sums.txt --data sums.csv --model openai:llama3.2:1b --prices prices.json",
    prints: ["$0.00"],
  },
};
