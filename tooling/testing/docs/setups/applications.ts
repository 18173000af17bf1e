import { dirname } from "node:path";
import { blocksOf, read } from "../pages.js";
import { python } from "../programs.js";
import { committed, example, type Setups, served } from "./parts.js";

const withPython = `export PATH="${dirname(python)}:$PATH" PYTHONPATH="$PYTHONPATH:."`;
const programFiles = Object.fromEntries(
  blocksOf(read("apps/docs/guides/programs.md")).flatMap(({ file, code }) => (file ? [[file, code]] : [])),
);

export const applications: Setups = {
  "guides/rag.md": {
    after: "whetstone show help@2; whetstone rollout status help",
    prints: ["maxTokens: 80", "running"],
  },
  "guides/programs.md": { prints: ["route@production is version 2"] },
  "guides/python.md": {
    before: `${withPython} OPENAI_API_KEY=scripted`,
    after: `whetstone dataset show tickets --from 421
      python -c 'from whetstone_client import evaluate; print(evaluate("triage.yaml", "dataset:tickets")["rows"], "rows")'`,
    prints: ["I was charged twice.  returns", "421 rows\n"],
  },
  "reference/tasks.md": {
    files: { ...example, ...programFiles },
    before: `${withPython} WHETSTONE_PYTHON="${python}"`,
    prints: ["Wrote route.txt"],
  },
  "reference/production.md": {
    ...committed,
    after: "whetstone feedback performance triage --json",
    prints: ['"executions":4'],
  },
  "reference/clients.md": {
    files: example,
    before: `${served.before}; WHETSTONE_KEY=$(whetstone keys create app)`,
    after: "whetstone feedback stats triage --json",
    prints: ['"total":2'],
  },
  "apps/python/README.md": { ...served, after: "whetstone feedback list", prints: ["USER_NEGATIVE"] },
  "packages/client/README.md": { ...served, after: "whetstone feedback list", prints: ["USER_NEGATIVE"] },
};
