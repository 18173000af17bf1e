import { read } from "../pages.js";
import { example, field, firstTickets, type Setups, shipped, triage } from "./parts.js";

export const shipping: Setups = {
  "guides/ci.md": {
    before: "git config --global user.name Reader; git config --global user.email reader@example.com",
    after: "cat summary.md junit.xml",
    prints: ["Gate `not-within-margin` passed.", "<testsuite"],
  },
  "guides/shipping.md": { prints: ["of triage@production: promoted"] },
  // `whetstone init` keeps a file that is there, and a quarter of the rows keeps these runs short.
  "guides/langfuse.md": { files: { "tickets.csv": firstTickets(100) }, prints: ["Verdict: better", '"stars"'] },
  "guides/promptfoo.md": { files: { "tickets.csv": firstTickets(100) }, prints: ["Verdict:"] },
  "reference/rollouts.md": {
    files: example,
    before: `${shipped.before}; whetstone commit shorter.yaml --name triage`,
    prints: ["The tone is off.", "stopped"],
  },
  "reference/projects.md": {
    files: example,
    after: "node ../node_modules/vitest/vitest.mjs run",
    prints: ["2 of 2 suites passed.", "1 passed"],
  },
  "reference/git.md": { files: { "prompts/triage.yaml": triage }, prints: ["only-local"] },
  "reference/self-improvement.md": {
    ...shipped,
    given: { ID: `$(whetstone runs list --json | ${field("runs[0].id")})` },
  },
  "reference/feedback.md": {
    files: { ...example, "seed.mjs": read("tooling/testing/docs/corrections.js") },
    // The scripted model gains only from examples.
    before: `${shipped.before}; node seed.mjs; whetstone config --set 'improvement.shareFeedback=["triage"]'`,
    prints: ["Verdict: better"],
  },
};
