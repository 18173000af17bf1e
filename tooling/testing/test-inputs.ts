import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { packageNamed, root } from "../packaging/workspace.js";

const folderOf = (name: string) => packageNamed(name).folder.slice(root.length).replaceAll("\\", "/");
const read = (file: string) => readFileSync(`${root}${file}`, "utf8");

/** The packages whose builds this one's build waits for, and whose source its hash therefore covers. */
function buildsBehind(name: string): string[] {
  const { dependencies, devDependencies } = packageNamed(name);
  const direct = Object.keys({ ...dependencies, ...devDependencies }).filter((each) => each.startsWith("@x/"));
  return [...new Set(direct.flatMap((each) => [each, ...buildsBehind(each)]))];
}

/**
 * What the tests of a package reach beyond its dependencies and the test helpers: other packages' code, as the builds to
 * wait for, and other folders, as inputs. turbo cannot see these, so turbo.json must name them.
 */
export function testInputsOf(name: string): { dependsOn: string[]; inputs: string[] } {
  const own = folderOf(name);
  const listed = execFileSync("git", ["ls-files", "-co", "--exclude-standard", own], { cwd: root, encoding: "utf8" });
  const files = new Set(listed.split("\n").filter((file) => /\.test\.ts$|\/test\/.*\.[jt]s$/.test(file)));
  const [builds, inputs] = [new Set<string>(), new Set<string>()];
  for (const file of files) {
    const text = existsSync(root + file) ? read(file) : "";
    for (const [, spec = ""] of text.matchAll(/["`](@x\/[a-z]+(?=["`])|\.\.?\/[^"`$]+)/g)) {
      const target = spec.startsWith("@") ? `${folderOf(spec)}/src/` : posix.join(posix.dirname(file), spec);
      const [, parent, child, part] = /^(packages|apps|tooling)\/([^/]+)\/([^/]+)/.exec(target) ?? [];
      const folder = `${parent}/${child}`;
      if (!part || !existsSync(root + folder)) continue;
      const source = target.replace(/\.js$/, ".ts");
      if (part !== "src" && source.endsWith(".ts")) files.add(source);
      if (folder === own || folder === "tooling/testing") continue;
      if (parent === "tooling") inputs.add(folder);
      else if (["src", "dist", "bin", "package.json"].includes(part)) builds.add(`@x/${child}`);
      else inputs.add(`${folder}/${part}`);
    }
  }
  const covered = new Set([name, ...[name, ...builds].flatMap(buildsBehind)]);
  return {
    dependsOn: [...builds]
      .filter((each) => !covered.has(each))
      .map((each) => `${each}#build`)
      .sort(),
    inputs: [...inputs].map((folder) => `$TURBO_ROOT$/${folder}/**`).sort(),
  };
}
