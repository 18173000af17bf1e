import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A path in what Vite built. The package is found by its name, whose entry may be in `src` or in `dist`. */
export function built(...path: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve("@x/dashboard")), "..", "dist", ...path);
}
