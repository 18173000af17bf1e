// Gathers the built libraries in the root's `dist`, which makes the root one package of the whole suite.
// There `@x/rag` is `whetstone/rag`, and the facade is `whetstone`.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { libraries, root } from "./workspace.js";

const dist = join(root, "dist");
rmSync(dist, { recursive: true, force: true });
for (const { folder } of libraries) {
  const copy = join(dist, basename(folder));
  cpSync(join(folder, "dist"), copy, { recursive: true });
  for (const file of readdirSync(copy).filter((each) => /\.c?[jt]s$/.test(each))) {
    // Not only in imports: a message or a comment that names a package is right this way too.
    writeFileSync(join(copy, file), readFileSync(join(copy, file), "utf8").replaceAll("@x/", "whetstone/"));
  }
}
