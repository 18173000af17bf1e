import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig(({ mode }) => ({
  root: here("src"),
  // Relative, so that a proxy may serve the dashboard under any path.
  base: "./",
  resolve: { alias: [{ find: /^@x\/([a-z]+)$/, replacement: here("../../packages/$1/src/index.ts") }] },
  build: {
    outDir: here(mode === "report" ? "dist/report" : "dist/web"),
    emptyOutDir: true,
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    modulePreload: false,
    reportCompressedSize: false,
    // Older browsers lack light-dark(), on which every colour rests.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    lib: mode === "report" && { entry: "report/main.tsx", formats: ["es"], fileName: "report", cssFileName: "report" },
    rolldownOptions: { output: { minify: true } },
  },
}));
