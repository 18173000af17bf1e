import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL("..", import.meta.url));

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
    include: ["{packages,apps}/*/{src,test}/**/*.test.ts", "tooling/**/*.test.ts"],
    setupFiles: ["tooling/testing/setup.ts"],
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
