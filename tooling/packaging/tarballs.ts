// Packs every package, and prints the command that installs each. Usage: npm run tarballs -- [FOLDER]
import { join, resolve } from "node:path";
import { pack, tarballOf } from "./pack.js";
import { packages, root, suite, withImports } from "./workspace.js";

const [given] = process.argv.slice(2);
// npm runs a script in the root, wherever it was typed.
const folder = given ? resolve(process.env.INIT_CWD ?? ".", given) : join(root, "tarballs");
pack([...packages, suite], folder);
for (const own of [...packages, suite]) {
  const files = (own === suite ? [suite] : withImports(own.name)).map((each) => join(folder, tarballOf(each)));
  const words = files.map((file) => (/^[\w./-]+$/.test(file) ? file : `'${file.replaceAll("'", "'\\''")}'`));
  console.log(`# ${own === suite ? "The command and every library" : own.name}\nnpm install ${words.join(" ")}\n`);
}
