import { committed, example, field, firstTickets, type Setups, shipped } from "./parts.js";

export const prompts: Setups = {
  "reference/prompt-files.md": {
    after: "whetstone push",
    prints: ["dotprompt", "fields", "front-matter", "support/triage"],
  },
  "reference/versions.md": {
    files: { ...example, "policy.txt": "Never promise a refund.", "sql.txt": "{{schema}}\n{{question}}" },
    before: `whetstone commit shorter.yaml --name triage; whetstone commit sql.txt
      whetstone commit policy.txt --db shop.db; whetstone commit policy.txt; whetstone promote policy`,
    after: "whetstone render billing.yaml --var text=Hello",
    prints: ["Never promise a refund."],
  },
  "reference/strategies.md": {
    files: {
      "maths.yaml": "template: '{{question}}'",
      "sums.csv": `question,expected\n${Array.from({ length: 100 }, (_, n) => `What is ${n} + 1?,${n + 1}\n`).join("")}`,
    },
    after: "whetstone commit voting.yaml",
    prints: ["List objections first."],
  },
  "reference/search.md": {
    ...shipped,
    given: {
      model: 'await (await import("@x/models")).resolveModel("openai:scripted")',
      small: "model",
      isValid: "async () => true",
    },
    prints: ["7 13"],
  },
  "reference/store.md": committed,
  "reference/postgresql.md": { ...committed, after: "whetstone list", prints: ["triage"] },
  "reference/server.md": {
    given: { ID: `$(whetstone keys create old --json | ${field("id")})` },
    prints: ["Route this message", "It needs a key."],
  },
  "reference/dashboard.md": {
    files: { "old.txt": "{{text}}", "new.txt": "Route: {{text}}", "rows.csv": firstTickets(20) },
    after: "test -s report.html",
  },
  "reference/metrics.md": { prints: ['whetstone_version_commits_total{prompt="triage"} 1'] },
};
