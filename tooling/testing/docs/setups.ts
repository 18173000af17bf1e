import { read } from "./pages.js";
import { type Given, python } from "./programs.js";

/** What a page takes for granted, and what shows that its examples did their job. */
interface Setup {
  readonly files?: Readonly<Record<string, string>>;
  /** Shell commands for before the first block, and after the last. */
  readonly before?: string;
  readonly after?: string;
  readonly given?: Given;
  /** Texts that must be among all that is printed. */
  readonly prints?: readonly string[];
}

/** The names that the manual's index tells the reader to expect. */
export function everywhere(language: string): Given {
  const values = { text: '"I was charged twice"', user: '"u-17"' };
  if (language === "python") return { ...values, call_model: 'lambda messages: "billing"' };
  return { ...values, whetstone: 'await (await import("@x/integration")).createWhetstone()' };
}

const triage = read("apps/cli/example/triage.yaml");
const tickets = read("apps/cli/example/tickets.csv");
const firstTickets = (count: number) => `${tickets.split("\n", count + 1).join("\n")}\n`;
const shorter = "template: 'Route this message to a team: {{text}}'\n";
// A quarter of the example's rows keeps the runs short.
const example = { "triage.yaml": triage, "shorter.yaml": shorter, "tickets.csv": firstTickets(100) };
const committed = { files: example, before: "whetstone commit triage.yaml" };
const shipped = { files: example, before: "whetstone commit triage.yaml; whetstone promote triage" };
const served = { files: example, before: `${shipped.before}; whetstone serve` };
const asked = (name: string) => ({ [`${name}.txt`]: "{{text}}", [`${name}.csv`]: "text,expected\nWhat is 2 + 2?,4\n" });
const questions = `question\n${Array.from({ length: 60 }, (_, n) => `Where is order ${n}?\n`).join("")}`;
const answer = 'async () => "billing"';
const field = (path: string) => `node -p 'JSON.parse(fs.readFileSync(0)).${path}'`;
const git = "git -c user.name=Reader -c user.email=reader@example.com";

/** By a page's file name in the manual, or a README's path. */
export const setups: Readonly<Record<string, Setup>> = {
  "agents.md": { prints: ["turns", "valid-calls"] },
  "cheaper-model.md": { files: example, prints: ["On 1,000 rows"] },
  "ci.md": {
    files: { "prompts/triage.yaml": triage, "tickets.csv": tickets, "shorter.yaml": shorter },
    before: `git init -q; git add prompts; ${git} commit -qm First; git update-ref refs/remotes/origin/main HEAD
      cp shorter.yaml prompts/triage.yaml; GITHUB_STEP_SUMMARY=step.md`,
    after: "cat step.md junit.xml",
    prints: ["not-within-margin", "<testsuite"],
  },
  "clients.md": {
    files: example,
    before: `${served.before}; WHETSTONE_KEY=$(whetstone keys create app)`,
    given: { callModel: answer, waitUntil: "(work) => work" },
    after: "whetstone feedback stats triage --json",
    prints: ['"total":2'],
  },
  "config.md": { prints: ["input: 'record'", "trusted: [ 'policy' ]"] },
  "dashboard.md": {
    files: { "old.txt": "{{text}}", "new.txt": "Route: {{text}}", "rows.csv": firstTickets(20) },
    after: "test -s report.html",
  },
  "datasets.md": { prints: ["I was charged twice"] },
  "environments.md": {
    files: { "prompts/triage.yaml": triage, "tickets.csv": firstTickets(20) },
    before: `git init -q; git add prompts; ${git} commit -qm First`,
    prints: ["triage@staging: none -> version 1", "triage@production: none -> version 1"],
  },
  "evaluating.md": {
    files: {
      ...example,
      "chat.yaml": "messages: [{ slot: history }, { role: user, content: '{{text}}' }]",
    },
    before: committed.before,
    after: "whetstone eval chat.yaml --data chats.jsonl; cat rows.csv drafts.csv",
    prints: ["model-labelled"],
  },
  "feedback.md": {
    files: { ...example, "seed.mjs": read("tooling/testing/docs/corrections.js") },
    // The scripted model gains only from examples.
    before: `${shipped.before}; node seed.mjs; whetstone config --set 'improvement.shareFeedback=["triage"]'`,
    prints: ["Verdict: better"],
  },
  "git.md": { files: { "prompts/triage.yaml": triage }, prints: ["only-local"] },
  "improve.md": { after: "whetstone rollback triage", prints: ["Verdict: better"] },
  "judging.md": {
    files: { ...example, "inputs.csv": [tickets.split("\n")[0], ...tickets.split("\n").slice(200, 260)].join("\n") },
    before: `${shipped.before}; whetstone commit shorter.yaml --name triage`,
    prints: ["triage@1 against triage@2", "Its proof waits for people"],
  },
  "langfuse.md": { files: { "tickets.csv": firstTickets(100) }, prints: ["Verdict: better", '"stars"'] },
  "metrics.md": { prints: ['whetstone_version_commits_total{prompt="triage"} 1'] },
  "optimizer-methods.md": {
    files: { ...example, "reply.md": "Answer the customer: {{question}}", "questions.csv": questions },
    before: committed.before,
    after: "whetstone improve triage --data tickets.csv --optimizer cot-distillation --traces traces.jsonl",
    prints: ["target [ 0, 0.5, 1 ]"],
  },
  "optimizers.md": committed,
  "postgresql.md": { ...committed, after: "whetstone list", prints: ["triage"] },
  "prices.md": {
    files: asked("sums"),
    after: "whetstone eval sums.txt --data sums.csv --model openai:llama3.2:1b --prices prices.json",
    prints: ["$0.00"],
  },
  "production.md": {
    ...committed,
    given: {
      who: '"the night shift"',
      waitUntil: "(work) => work",
      ask: answer,
      openai: `(await import("@ai-sdk/openai-compatible"))
        .createOpenAICompatible({ name: "scripted", baseURL: process.env.OPENAI_BASE_URL })`.replace(/\n */, ""),
    },
    after: "whetstone feedback performance triage --json",
    prints: ['"executions":4'],
  },
  "programs.md": {
    files: example,
    before: `export WHETSTONE_PYTHON="${python}" PYTHONPATH="$PYTHONPATH:."`,
    prints: ["Wrote route.txt"],
  },
  "projects.md": {
    files: example,
    after: "node ../node_modules/vitest/vitest.mjs run",
    prints: ["2 of 2 suites passed.", "1 passed"],
  },
  "prompt-files.md": { after: "whetstone push", prints: ["dotprompt", "fields", "front-matter", "support/triage"] },
  "promptfoo.md": { files: { "tests.csv": firstTickets(100).replace("expected", "__expected") }, prints: ["100.0%"] },
  "rag.md": {
    after: "whetstone show help@2; whetstone rollout status help",
    prints: ["locker 12 [Source 1]", "Verdict: better", "maxTokens: 80", "running"],
  },
  "rollouts.md": { files: example, prints: ["The tone is off.", "stopped"] },
  "scorers.md": {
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
  "search.md": {
    ...shipped,
    given: {
      model: 'await (await import("@x/models")).resolveModel("openai:scripted")',
      small: "model",
      isValid: "async () => true",
    },
    prints: ["7 13"],
  },
  "self-improvement.md": {
    ...shipped,
    // `wait` needs a worker, which the page starts in an earlier block.
    given: { wait: "whetstone.startWorker()", ID: `$(whetstone runs list --json | ${field("runs[0].id")})` },
  },
  "server.md": {
    given: { ID: `$(whetstone keys create old --json | ${field("id")})` },
    prints: ["Route this message", "It needs a key."],
  },
  "store.md": committed,
  "stored-datasets.md": {
    files: example,
    given: {
      ID: `$(whetstone runs list --json | ${field("runs.at(-1).id")})`,
      LATER: `$(whetstone runs list --json | ${field("runs[0].id")})`,
    },
    prints: ["dataset:tickets@1", "scorers"],
  },
  "strategies.md": {
    files: {
      "maths.yaml": "template: '{{question}}'",
      "sums.csv": `question,expected\n${Array.from({ length: 100 }, (_, n) => `What is ${n} + 1?,${n + 1}\n`).join("")}`,
    },
    after: "whetstone commit voting.yaml",
    prints: ["List objections first."],
  },
  "versions.md": {
    files: { ...example, "policy.txt": "Never promise a refund.", "sql.txt": "{{schema}}\n{{question}}" },
    before: `whetstone commit shorter.yaml --name triage; whetstone commit sql.txt
      whetstone commit policy.txt --db shop.db; whetstone commit policy.txt; whetstone promote policy`,
    after: "whetstone render billing.yaml --var text=Hello",
    prints: ["Never promise a refund."],
  },
  "apps/python/README.md": { ...served, after: "whetstone feedback list", prints: ["USER_NEGATIVE"] },
  "packages/client/README.md": { ...served, after: "whetstone feedback list", prints: ["USER_NEGATIVE"] },
};
