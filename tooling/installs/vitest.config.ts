// Installs Whetstone as a stranger would, in empty folders outside the checkout. It needs the package registries.
import { defineConfig } from "vitest/config";
import tests from "../vitest.config.js";

export default defineConfig({
  ...tests,
  test: {
    include: ["tooling/installs/*.install.ts"],
    globalSetup: ["tooling/installs/setup.ts"],
    maxWorkers: 2,
    // Time enough to compile better-sqlite3, should a newer one have come out.
    testTimeout: 1_200_000,
    hookTimeout: 120_000,
  },
});
