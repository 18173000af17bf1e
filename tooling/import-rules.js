// The dependency-cruiser configuration: which folder may import which. CONTRIBUTING.md gives the reasons.
import { fileURLToPath } from "node:url";

/** @type {Record<string, string[]>} */
const mayImport = {
  "packages/core": [],
  "packages/stats": ["packages/core"],
  "packages/versioning": ["packages/core"],
  "packages/feedback": ["packages/core", "packages/stats"],
  "packages/evaluator": ["packages/core", "packages/stats"],
  "packages/optimizer": ["packages/core", "packages/stats", "packages/evaluator"],
  "packages/models": ["packages/core"],
  "packages/metrics": ["packages/core"],
  "packages/injection": ["packages/core"],
  "packages/rag": ["packages/core"],
  "packages/strategies": ["packages/core", "packages/models"],
  "packages/search": ["packages/core"],
  "packages/store": ["packages/core"],
  "packages/client": ["packages/core"],
  "apps/integration": ["packages/[^/]+"],
  "apps/dashboard": ["packages/client"],
  "apps/server": ["packages/core", "apps/integration", "apps/dashboard"],
  "apps/cli": ["packages/[^/]+", "apps/integration", "apps/server", "apps/dashboard"],
};

const workspace = "^(packages|apps|tooling)/";

/** @type {import("dependency-cruiser").IConfiguration} */
export default {
  forbidden: [
    ...Object.entries(mayImport).map(([folder, allowed]) => ({
      name: `imports-of-${folder.replace("/", "-")}`,
      severity: /** @type {const} */ ("error"),
      from: { path: `^${folder}/` },
      to: { path: workspace, pathNot: [`^${folder}/`, ...allowed.map((other) => `^${other}/src/index\\.ts$`)] },
    })),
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
      from: { path: "^packages/(core|client)/" },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "no-cycle",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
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
    doNotFollow: { path: "node_modules" },
    exclude: { path: "^(packages|apps)/[^/]+/(dist|test|bin|example|examples)/|\\.test\\.ts$" },
    tsConfig: { fileName: fileURLToPath(new URL("tsconfig.json", import.meta.url)) },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default", "types"] },
  },
};
