import { committed, field, firstTickets, type Setups, shipped } from "./parts.js";

export const prompts: Setups = {
  "reference/prompt-files.md": {
    after: "whetstone push",
    prints: ["dotprompt", "fields", "front-matter", "support/triage"],
  },
  "reference/versions.md": {
    // Any SQLite file serves as the reader's own database.
    before: "echo Hello > hello.txt; whetstone commit hello.txt --db shop.db",
    after: "whetstone render billing --var text=Hello",
    prints: ["Never promise a refund.", "How many users are there?"],
  },
  "reference/strategies.md": {
    files: {
      "maths.yaml": "template: '{{question}}'",
      "sums.csv": `question,expected\n${Array.from({ length: 100 }, (_, n) => `What is ${n} + 1?,${n + 1}\n`).join("")}`,
    },
    after: "whetstone commit voting.yaml",
    prints: ["List objections first.", "Review rental contracts."],
  },
  "reference/search.md": { ...shipped, prints: ["7 13", "select count(*) from users"] },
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
