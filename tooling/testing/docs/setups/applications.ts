import { python } from "../programs.js";
import { answer, committed, example, type Setups, served } from "./parts.js";

export const applications: Setups = {
  "guides/rag.md": {
    after: "whetstone show help@2; whetstone rollout status help",
    prints: ["locker 12 [Source 1]", "Verdict: better", "maxTokens: 80", "running"],
  },
  "guides/agents.md": { prints: ["turns", "valid-calls"] },
  "guides/programs.md": {
    files: example,
    before: `export WHETSTONE_PYTHON="${python}" PYTHONPATH="$PYTHONPATH:."`,
    prints: ["Wrote route.txt"],
  },
  "reference/production.md": {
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
  "reference/clients.md": {
    files: example,
    before: `${served.before}; WHETSTONE_KEY=$(whetstone keys create app)`,
    given: { callModel: answer, waitUntil: "(work) => work" },
    after: "whetstone feedback stats triage --json",
    prints: ['"total":2'],
  },
  "apps/python/README.md": { ...served, after: "whetstone feedback list", prints: ["USER_NEGATIVE"] },
  "packages/client/README.md": { ...served, after: "whetstone feedback list", prints: ["USER_NEGATIVE"] },
};
