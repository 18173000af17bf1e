// The command as one bundle: Node starts much sooner on a few files than on hundreds, and no `@x/*` is left to install.
// Rolldown, unlike tsup, sees through the packages' index files, so that a command loads only what it uses.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "rolldown";

const at = (/** @type {string} */ path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const manifestOf = (/** @type {string} */ folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const { dependencies, peerDependencies } = manifestOf(at("apps/cli"));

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

/**
 * The licences of the libraries that these files belong to.
 * @param {string[]} files
 */
function licencesOf(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file) ?? []));
  const sections = [...folders].map((folder) => {
    const { name, version, license } = manifestOf(folder);
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)/i.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8").trim());
    return [`## ${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return `# Libraries in this bundle\n\n${sections.sort().join("\n\n")}\n`;
}
