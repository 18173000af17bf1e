import { realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { limits, WhetstoneError } from "@x/core";
import { parseJson, parseYaml } from "@x/formats";
import { checkFile, readBytes, readText } from "../data/read-bytes.js";
import { quoted, type Table } from "../data/table.js";
import { unsupported } from "./columns.js";

/** The files that a configuration names, each with or without `file://` and relative to it. */
export interface SuiteFiles {
  readonly file: string;
  /** The paths of the files that a name or a pattern with `*` means. */
  paths(reference: string): Promise<string[]>;
  /** The data in a JSON or YAML file, an image as a data URL, or the text in any other file. */
  contents(reference: string): Promise<unknown>;
  tables(reference: string): Promise<Table[]>;
}

const notText = /\.([cm]?[jt]s|py|rb|pdf|svg|mp[34]|wav|webm)(:\w+)?$/i;

/** @param readTests Absent, the configuration was sent and not read from the disk, so it can name no file. */
export function suiteFiles(file: string, readTests?: (path: string) => Promise<Table>): SuiteFiles {
  const refuse = (problem: string, hint: string) =>
    new WhetstoneError("INVALID_DATA", problem, { place: { file }, hint });

  async function paths(reference: string): Promise<string[]> {
    if (!readTests)
      throw refuse(
        "This configuration names another file, which is not at hand.",
        "Send the file that holds the tests.",
      );
    const given = reference.replace(/^file:\/\//, "").replaceAll("\\", "/");
    const path = isAbsolute(given) ? given : join(dirname(file), given);
    if (!given.includes("*")) return [await allowed(path)];
    const found = await (await import("tinyglobby")).glob(given, { cwd: dirname(file) });
    if (found.length === 0) throw refuse(`No file matches ${quoted([reference])}.`, "Check the pattern.");
    return Promise.all(found.sort().map((each) => allowed(join(dirname(file), each))));
  }

  /** What a configuration names goes to a model and into reports, so it must not reach a key or another project. */
  async function allowed(path: string): Promise<string> {
    await checkFile(path);
    const real = await realpath(path);
    const ways = await Promise.all(
      [".", dirname(file)].map(async (root) => relative(await realpath(root), real).split(sep)),
    );
    const isInside = ways.some((steps) => !isAbsolute(steps.join(sep)) && steps[0] !== ".." && !steps.includes(".git"));
    if (isInside && !basename(real).startsWith(".")) return path;
    throw refuse(
      `${quoted([path])} is hidden, or lies outside this folder and the configuration's.`,
      "Run it from a folder that holds both.",
    );
  }

  return {
    file,
    paths,
    async contents(reference) {
      if (notText.test(reference) || reference.includes("*"))
        throw unsupported(`value from ${quoted([reference])}`, { file }, "Name one file of text, JSON or YAML.");
      const [path = ""] = await paths(reference);
      const image = /\.(png|jpe?g|gif|webp)$/i.exec(path)?.[1]?.toLowerCase().replace("jpg", "jpeg");
      if (image)
        return `data:image/${image};base64,${Buffer.from(await readBytes({ file: path }, limits.yamlFileBytes)).toString("base64")}`;
      const text = await readText({ file: path }, limits.yamlFileBytes);
      if (/\.ya?ml$/i.test(path)) return parseYaml(text, path);
      return /\.json$/i.test(path) ? parseJson(text, path) : text.trim();
    },
    async tables(reference) {
      if (!/\.(csv|tsv|jsonl?|xlsx|ya?ml)$|\*$/i.test(reference) || /^(?!file)\w+:\/\//.test(reference)) {
        throw unsupported(
          `source of tests ${quoted([reference])}`,
          { file },
          "Name a data file; code that makes tests is never run.",
        );
      }
      const found = await paths(reference);
      return Promise.all(found.map((path) => (readTests as NonNullable<typeof readTests>)(path)));
    },
  };
}
