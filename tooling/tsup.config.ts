// Builds the library in the current folder, as an ES module and as CommonJS, with types for both.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { defineConfig, type Options } from "tsup";
import { licencesOf } from "./packaging/licences.js";

const { name, dependencies = {} } = JSON.parse(readFileSync("package.json", "utf8"));

/** Each becomes a file of its own, so that a bundler can leave out the schemas, and zod with them. */
const partsOfCore = ["error", "canonical", "prompt/template", "prompt/render", "chat-completions", "redaction"];
const parts = name === "@x/core" ? partsOfCore : existsSync("src/edge.ts") ? ["edge"] : [];

const used = (...names: string[]) => names.filter((each) => each in dependencies);
/** Its `main` hides its imports from a bundler, so both builds hold a copy of its ES modules. */
const unbundlable = used("jsonc-parser");
/** These exist only as ES modules, which Jest cannot `require`, so the CommonJS build holds a copy. */
const copied = [...unbundlable, ...used("hyparquet", "hyparquet-compressors", "iconv-lite")];

const licences: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "licences",
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      mkdirSync("dist", { recursive: true });
      writeFileSync("dist/licenses.md", licencesOf(Object.keys(metafile?.inputs ?? {})));
    });
  },
};

const shared: Options = {
  entry: ["src/index.ts"],
  target: "node20",
  removeNodeProtocol: false,
  // tsup would otherwise bundle optional dependencies.
  external: [/^@x\//],
  esbuildOptions(options, { format }) {
    options.mainFields = ["module", "main"];
    // Jest refuses `import()` as well.
    if (format === "cjs") options.supported = { "dynamic-import": false };
  },
};

rmSync("dist", { recursive: true, force: true });

export default defineConfig([
  { ...shared, format: "esm", entry: ["index", ...parts].map((part) => `src/${part}.ts`), noExternal: unbundlable },
  {
    ...shared,
    format: "cjs",
    noExternal: copied,
    esbuildPlugins: copied.length > 0 ? [licences] : [],
    // The source uses it only for `createRequire`, which takes a path too.
    define: { "import.meta.url": "__filename" },
  },
  { ...shared, format: ["esm", "cjs"], dts: { only: true } },
]);
