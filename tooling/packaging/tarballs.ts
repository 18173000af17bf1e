// Packs every package, and prints the command that installs each. Usage: npm run tarballs -- [FOLDER]
import { join, resolve } from "node:path";
import { pack, tarballOf } from "./pack.js";
import { packages, root, withImports } from "./workspace.js";

const [given] = process.argv.slice(2);
// npm runs a script in the root, wherever it was typed.
const folder = given ? resolve(process.env.INIT_CWD ?? ".", given) : join(root, "tarballs");
pack(packages, folder);
for (const { name } of packages) {
  const files = withImports(name).map((each) => join(folder, tarballOf(each)));
  const words = files.map((file) => (/^[\w./-]+$/.test(file) ? file : `'${file.replaceAll("'", "'\\''")}'`));
  console.log(`# ${name}\nnpm install ${words.join(" ")}\n`);
}
