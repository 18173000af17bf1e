import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL("..", import.meta.url));

// Started in a package's folder, it runs that package's tests. Those of tooling belong to @x/testing.
const folder = relative(root, process.cwd()).replaceAll("\\", "/");
const inPackage = /^(packages|apps)\/[^/]+/.exec(folder)?.[0];
const [ofPackages, ofTooling] = [`${inPackage ?? "{packages,apps}/*"}/{src,test}/**/*.test.ts`, "tooling/**/*.test.ts"];
process.chdir(root);

export default defineConfig({
  root,
  resolve: {
    // Tests read other packages' source, so that one runs without a build.
    alias: [
      { find: "@x/integration", replacement: `${root}apps/integration/src/index.ts` },
      { find: "@x/dashboard", replacement: `${root}apps/dashboard/src/index.ts` },
      { find: "@x/server", replacement: `${root}apps/server/src/index.ts` },
      { find: /^@x\/([a-z]+)$/, replacement: `${root}packages/$1/src/index.ts` },
    ],
  },
  test: {
    include: inPackage ? [ofPackages] : folder.startsWith("tooling") ? [ofTooling] : [ofPackages, ofTooling],
    setupFiles: ["tooling/testing/setup.ts"],
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
