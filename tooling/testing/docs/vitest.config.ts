// Runs the examples of the manual and the READMEs on the built packages.
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import tests from "../../vitest.config.js";

export default defineConfig({
  ...tests,
  test: {
    include: ["tooling/testing/docs/examples.ts"],
    maxConcurrency: availableParallelism(),
    testTimeout: 900_000,
  },
});
