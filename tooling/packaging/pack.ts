import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { type Manifest, manifestOf, type Package, packageNamed, root, suite } from "./workspace.js";

const manual = join(root, "apps", "docs");

export function tarballOf({ name, version }: Package): string {
  return `${name.replace("@x/", "x-")}-${version}.tgz`;
}

/** Writes the tarballs of packages that have been built. */
export function pack(chosen: readonly Package[], destination: string): void {
  const stage = mkdtempSync(join(tmpdir(), "whetstone-pack-"));
  try {
    const folders = chosen.map((each, at) => (each === suite ? gatherSuite : gather)(each, join(stage, String(at))));
    mkdirSync(destination, { recursive: true });
    const args = ["pack", "--loglevel=error", "--pack-destination", resolve(destination), ...folders];
    execFileSync("npm", args, { cwd: stage, stdio: ["ignore", "ignore", "inherit"] });
  } finally {
    rmSync(stage, { recursive: true });
  }
}

function gather({ folder, files }: Package, stage: string): string {
  for (const file of files) cpSync(join(folder, file), join(stage, file), { recursive: true });
  cpSync(join(root, "LICENSE"), join(stage, "LICENSE"));
  copyReadme(join(folder, "README.md"), stage);
  writeFileSync(join(stage, "package.json"), `${JSON.stringify(packedManifest(manifestOf(folder)), null, 2)}\n`);
  return stage;
}

/** What an install from git gets, but without the script that builds it, of which npm would warn. */
function gatherSuite({ folder }: Package, stage: string): string {
  const env = { ...process.env, WHETSTONE_BOOTSTRAP: "1" };
  const args = ["pack", "--dry-run", "--json", "--ignore-scripts", "--loglevel=error"];
  const listed: Record<string, { files: { path: string }[] }> = JSON.parse(
    execFileSync("npm", args, { cwd: folder, env, encoding: "utf8" }),
  );
  for (const { path } of Object.values(listed).flatMap(({ files }) => files))
    cpSync(join(folder, path), join(stage, path));
  const manifest = { ...manifestOf(folder), scripts: undefined, devDependencies: undefined };
  writeFileSync(join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  return stage;
}

/**
 * The scope `@x` is not ours on a registry. npm looks there for a dependency even when its tarball is in the same
 * command, and installs what it finds when the tarball is forgotten. An optional peer it takes only as given.
 */
function packedManifest(manifest: Manifest): object {
  const dependencies = { ...manifest.dependencies };
  const optionalDependencies = { ...manifest.optionalDependencies };
  const peerDependencies = { ...manifest.peerDependencies };
  const peerDependenciesMeta = { ...manifest.peerDependenciesMeta };
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
    if (!name.startsWith("@x/")) continue;
    // npm asks the registry about an optional peer that is not given, so one that is truly optional gets no version.
    if (name in dependencies) peerDependencies[name] = packageNamed(name).version;
    delete dependencies[name];
    delete optionalDependencies[name];
    peerDependenciesMeta[name] = { optional: true };
  }
  const forTheWorkspace = { files: undefined, scripts: undefined, devDependencies: undefined };
  return {
    ...manifest,
    ...forTheWorkspace,
    dependencies,
    optionalDependencies,
    peerDependencies,
    peerDependenciesMeta,
  };
}

/** The manual has no address on the web, so the pages that a README links to go with it. Other links become text. */
function copyReadme(readme: string, stage: string): void {
  const places = new Map([[readme, join(stage, "README.md")]]);
  replaceLinks(readme, (target) => {
    if (target.startsWith(manual)) places.set(target, join(stage, "docs", relative(manual, target)));
    return undefined;
  });
  for (const [page, place] of places) {
    const text = replaceLinks(page, (target) => {
      const packed = places.get(target);
      return packed && relative(dirname(place), packed).replaceAll("\\", "/");
    });
    mkdirSync(dirname(place), { recursive: true });
    writeFileSync(place, text);
  }
}

/** A page's text with each link to a file, outside code, led to where `move` says or else reduced to its words. */
export function replaceLinks(page: string, move: (target: string) => string | undefined): string {
  const codeOrLink = /^```[\s\S]*?^```|`[^`\n]*`|(!?)\[([^\]]*)\]\((?!https?:)([^)#]+)(#[^)]*)?\)/gm;
  return readFileSync(page, "utf8").replace(codeOrLink, (whole, image, words, file, anchor = "") => {
    if (file === undefined) return whole;
    const moved = move(resolve(dirname(page), file));
    return moved ? `${image}[${words}](${moved}${anchor})` : words;
  });
}
