import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A path in what Vite built. The nearest package.json says where: this package's, or that of the bundled command. */
export function built(...path: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve("#dist/index.js")), ...path);
}
