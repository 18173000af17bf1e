import { read } from "../pages.js";
import { example, field, firstTickets, git, type Setups, shipped, shorter, tickets, triage } from "./parts.js";

export const shipping: Setups = {
  "guides/ci.md": {
    files: { "prompts/triage.yaml": triage, "tickets.csv": tickets, "shorter.yaml": shorter },
    before: `git init -q; git add prompts; ${git} commit -qm First; git update-ref refs/remotes/origin/main HEAD
      cp shorter.yaml prompts/triage.yaml; GITHUB_STEP_SUMMARY=step.md`,
    after: "cat step.md junit.xml",
    prints: ["not-within-margin", "<testsuite"],
  },
  "guides/environments.md": {
    files: { "prompts/triage.yaml": triage, "tickets.csv": firstTickets(20) },
    before: `git init -q; git add prompts; ${git} commit -qm First`,
    prints: ["triage@staging: none -> version 1", "triage@production: none -> version 1"],
  },
  "guides/langfuse.md": { files: { "tickets.csv": firstTickets(100) }, prints: ["Verdict: better", '"stars"'] },
  "guides/promptfoo.md": {
    files: { "tests.csv": firstTickets(100).replace("expected", "__expected") },
    prints: ["100.0%"],
  },
  "reference/rollouts.md": { files: example, prints: ["The tone is off.", "stopped"] },
  "reference/projects.md": {
    files: example,
    after: "node ../node_modules/vitest/vitest.mjs run",
    prints: ["2 of 2 suites passed.", "1 passed"],
  },
  "reference/git.md": { files: { "prompts/triage.yaml": triage }, prints: ["only-local"] },
  "reference/self-improvement.md": {
    ...shipped,
    // `wait` needs a worker, which the page starts in an earlier block.
    given: { wait: "whetstone.startWorker()", ID: `$(whetstone runs list --json | ${field("runs[0].id")})` },
  },
  "reference/feedback.md": {
    files: { ...example, "seed.mjs": read("tooling/testing/docs/corrections.js") },
    // The scripted model gains only from examples.
    before: `${shipped.before}; node seed.mjs; whetstone config --set 'improvement.shareFeedback=["triage"]'`,
    prints: ["Verdict: better"],
  },
};
