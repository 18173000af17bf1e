// Runs Whetstone against llama.cpp's real server on loopback. CONTRIBUTING.md says what it needs.
import { defineConfig } from "vitest/config";
import tests from "../vitest.config.js";

export default defineConfig({
  ...tests,
  test: {
    include: ["tooling/llama-cpp/*.check.ts"],
    globalSetup: ["tooling/llama-cpp/server.ts"],
    reporters: ["verbose"],
    testTimeout: 1_200_000,
  },
});
