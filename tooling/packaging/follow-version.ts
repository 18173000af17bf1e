// Gives the version that Changesets chose to the two that it does not see: the root, and the Python client.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageNamed, root } from "./workspace.js";

const { version } = packageNamed("@x/cli");
for (const file of ["package.json", "apps/python/pyproject.toml"].map((path) => join(root, path))) {
  writeFileSync(file, readFileSync(file, "utf8").replace(/(?<=^ *"?version"?(?::| =) ")[^"]+/m, version));
}
console.log(`The version is ${version}.`);
