// The dependency-cruiser configuration: which folder may import which. CONTRIBUTING.md gives the reasons.
import { fileURLToPath } from "node:url";

/** @param {string[]} names */
const packages = (...names) => ["core", ...names].map((name) => `packages/${name}`);

/** @type {Record<string, string[]>} */
const mayImport = {
  "packages/core": [],
  "packages/stats": packages(),
  "packages/formats": packages(),
  "packages/versioning": packages("formats"),
  "packages/feedback": packages("stats"),
  "packages/runner": packages("formats", "rag", "strategies"),
  "packages/evaluator": packages("stats", "formats", "runner"),
  "packages/optimizer": packages("stats", "evaluator"),
  "packages/improve": packages("stats", "formats", "versioning", "evaluator", "optimizer", "models"),
  "packages/datasets": packages("feedback", "evaluator"),
  "packages/judging": packages("stats", "evaluator"),
  "packages/promptfoo": packages("formats", "versioning", "evaluator", "models"),
  "packages/tasks": packages("evaluator"),
  "packages/runs": packages("versioning", "feedback", "evaluator"),
  "packages/rollouts": packages("stats", "versioning", "feedback"),
  "packages/serving": packages("formats", "versioning", "feedback", "runner", "models", "injection"),
  "packages/langfuse": packages("versioning", "feedback"),
  "packages/models": packages("formats"),
  "packages/metrics": packages(),
  "packages/injection": packages(),
  "packages/rag": packages(),
  "packages/strategies": packages("formats", "rag", "models"),
  "packages/search": packages("formats"),
  "packages/store": packages(),
  "packages/client": packages(),
  "apps/integration": ["packages/[^/]+"],
  "apps/dashboard": [...packages("client"), "apps/server"],
  "apps/server": ["packages/core", "apps/integration", "apps/dashboard"],
  "apps/cli": ["packages/[^/]+", "apps/integration", "apps/server", "apps/dashboard"],
};

// tooling/sqlite stands for better-sqlite3, so it counts as a library from outside.
const workspace = "^(?!tooling/sqlite/)(packages|apps|tooling)/";

/** @type {import("dependency-cruiser").IConfiguration} */
export default {
  forbidden: [
    ...Object.entries(mayImport).map(([folder, allowed]) => ({
      name: `imports-of-${folder.replace("/", "-")}`,
      severity: /** @type {const} */ ("error"),
      from: { path: `^${folder}/` },
      to: {
        path: workspace,
        pathNot: [`^${folder}/`, ...allowed.map((other) => `^${other}/src/(routes/)?index\\.ts$`)],
      },
    })),
    {
      name: "only-types-of-the-routes",
      severity: "error",
      from: { path: "^apps/dashboard/" },
      to: { path: "^apps/server/", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "folder-without-a-rule",
      severity: "error",
      from: { path: workspace, pathNot: Object.keys(mayImport).map((folder) => `^${folder}/`) },
      to: {},
    },
    {
      name: "models-only-on-demand",
      severity: "error",
      from: { path: "^packages/strategies/" },
      to: { path: "^packages/models/", dynamic: false },
    },
    {
      name: "free-of-node",
      severity: "error",
      from: { path: "^packages/(core|client|feedback|injection|rag|stats)/" },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "only-the-wiring-knows-everything",
      severity: "error",
      from: { path: "^apps/integration/src/", pathNot: "/create-whetstone\\.ts$" },
      to: { path: "^apps/integration/src/context\\.ts$" },
    },
    // Imports of types count too.
    { name: "no-cycle", severity: "error", from: {}, to: { circular: true } },
    { name: "unresolved", severity: "error", from: {}, to: { couldNotResolve: true } },
    {
      name: "undeclared",
      severity: "error",
      from: {},
      // dependency-cruiser also calls a peer "npm-no-pkg" when peerDependenciesMeta names it.
      to: { dependencyTypes: ["npm-no-pkg", "npm-unknown"], dependencyTypesNot: ["npm-peer"] },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules|^tooling/sqlite/" },
    exclude: { path: "^(packages|apps)/[^/]+/(dist|bin|example|examples)/|^(packages|apps)/.*/test/|\\.test\\.ts$" },
    tsConfig: { fileName: fileURLToPath(new URL("tsconfig.json", import.meta.url)) },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default", "types"] },
  },
};
