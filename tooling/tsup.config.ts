import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  dts: true,
  clean: true,
  // tsup would otherwise bundle optional dependencies.
  skipNodeModulesBundle: true,
  removeNodeProtocol: false,
});
