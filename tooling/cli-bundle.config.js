// The command as one bundle: Node starts much sooner on a few files than on hundreds, and no `@x/*` is left to install.
// Rolldown, unlike tsup, sees through the packages' index files, so that a command loads only what it uses.
import { cpSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "rolldown";
import { licencesOf } from "./packaging/licences.js";

const at = (/** @type {string} */ path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const { dependencies, peerDependencies } = JSON.parse(readFileSync(at("apps/cli/package.json"), "utf8"));

export default defineConfig({
  input: at("apps/cli/src/index.ts"),
  platform: "node",
  external: Object.keys({ ...dependencies, ...peerDependencies }),
  // The `main` of jsonc-parser hides its imports from a bundler.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
  // Its paths lead to the packages' source.
  tsconfig: at("tooling/tsconfig.json"),
  transform: { target: "node20" },
  checks: { ineffectiveChunkOptimization: false },
  // Names and lines stay, for the sake of stack traces.
  output: { dir: at("apps/cli/dist"), cleanDir: true, comments: false },
  plugins: [
    {
      name: "files-beside-the-bundle",
      generateBundle(_, bundle) {
        const files = Object.values(bundle).flatMap((each) => (each.type === "chunk" ? each.moduleIds : []));
        this.emitFile({ type: "asset", fileName: "licenses.md", source: licencesOf(files) });
      },
      writeBundle() {
        for (const part of ["web", "report"]) {
          cpSync(at(`apps/dashboard/dist/${part}`), at(`apps/cli/dist/${part}`), { recursive: true });
        }
      },
    },
  ],
});
