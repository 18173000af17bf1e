import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly files: readonly string[];
  readonly exports?: object;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
  readonly optionalDependencies?: Readonly<Record<string, string>>;
  readonly peerDependencies?: Readonly<Record<string, string>>;
  readonly peerDependenciesMeta?: Readonly<Record<string, { optional: boolean }>>;
}

export interface Package extends Manifest {
  readonly folder: string;
}

export const root = fileURLToPath(new URL("../..", import.meta.url));

export function manifestOf(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

export const packages: readonly Package[] = ["packages", "apps"]
  .flatMap((parent) => readdirSync(join(root, parent)).map((name) => join(root, parent, name)))
  .filter((folder) => existsSync(join(folder, "package.json")))
  .map((folder) => ({ ...manifestOf(folder), folder }));

/** The root, which is one package of the command and all the libraries. */
export const suite: Package = { ...manifestOf(root), folder: root };

/** Those that are imported, which the command is not. */
export const libraries = packages.filter((each) => each.exports);

export function packageNamed(name: string): Package {
  const found = packages.find((each) => each.name === name);
  if (!found) throw new Error(`The workspace has no package ${name}.`);
  return found;
}

/** A package, and those of the workspace that it imports, directly or not. */
export function withImports(name: string): Package[] {
  const own = packageNamed(name);
  const imported = Object.keys(own.dependencies ?? {}).filter((each) => each.startsWith("@x/"));
  return [...new Set([own, ...imported.flatMap(withImports)])];
}
