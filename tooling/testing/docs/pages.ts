import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const read = (path: string) => readFileSync(join(root, path), "utf8").replaceAll("\r\n", "\n");
const inside = (folder: string) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`);

export const manual = ["apps/docs", "apps/docs/guides", "apps/docs/reference"]
  .flatMap(inside)
  .filter((page) => page.endsWith(".md"));
export const readmes = [...inside("packages"), ...inside("apps")]
  .filter((folder) => folder !== "apps/docs")
  .map((folder) => `${folder}/README.md`);

export interface Block {
  readonly language: string;
  readonly code: string;
  /** The page's line on which the code begins. */
  readonly line: number;
  /** From `<!-- file: NAME -->` above it: the block is saved under this name. */
  readonly file?: string;
  /** From `<!-- not run: REASON -->` above it. */
  readonly notRun?: string;
}

export function blocksOf(text: string): Block[] {
  const fenced = /^(?:<!-- (file|not run): (.+) -->\n)?( *)```(\w*)\n([\s\S]*?)^\3```$/gm;
  return [...text.matchAll(fenced)].map(({ 1: mark, 2: value, 4: language = "", 5: code = "", index }) => ({
    language,
    code,
    line: text.slice(0, index).split("\n").length + (mark ? 2 : 1),
    file: mark === "file" ? value : undefined,
    notRun: mark === "not run" ? value : undefined,
  }));
}

export const proseOf = (text: string) => text.replace(/^```.*?^```/gms, "");

export const anchorOf = (title: string) =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/** The cells of every table's rows, less the headers, with the anchor of the heading that they stand under. */
export function rowsOf(text: string): { section: string; cells: string[] }[] {
  const lines = proseOf(text).split("\n");
  const isRule = (line = "") => line.startsWith("|---");
  let section = "";
  return lines.flatMap((line, at) => {
    if (line.startsWith("#")) section = anchorOf(line.replace(/^#+ /, ""));
    if (!line.startsWith("|") || isRule(line) || isRule(lines[at + 1])) return [];
    const cells = line.split(/(?<!\\)\|/).slice(1, -1);
    return { section, cells: cells.map((cell) => cell.trim()) };
  });
}

export const isProgram = ({ language, file }: Block) => !file && /^(js|ts|python|sh|console)$/.test(language);

/** The benchmarks' commands take hours, and are no examples. */
export const pagesWithExamples = ["README.md", ...manual, ...readmes].filter(
  (page) =>
    page !== "apps/docs/benchmarks.md" &&
    blocksOf(read(page)).some((block) => block.file || (isProgram(block) && !block.notRun)),
);
