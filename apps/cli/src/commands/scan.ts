import { createReadStream, existsSync } from "node:fs";
import { counted, limits, messageOf, WhetstoneError } from "@x/core";
import { decodeText } from "@x/formats";
import { createDetector, type Source } from "@x/injection";
import type { StoreFlags } from "../flags.js";
import type { Outcome } from "../outcome.js";
import { excerpt } from "../print/text.js";

interface Flags extends StoreFlags {
  readonly pattern?: readonly string[];
  readonly lines?: boolean;
  readonly source?: Source;
  readonly failOn?: string;
}

const matchesShown = 10;

async function read(path: string, file: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > limits.scanLength) break;
      chunks.push(chunk);
    }
  } catch (cause) {
    const hint = "Give a text file, or - for standard input.";
    throw new WhetstoneError("FILE_UNREADABLE", `${messageOf(cause)}.`, { place: { file }, hint, cause });
  }
  if (size > limits.scanLength) {
    const problem = `It is over ${limits.scanLength / 2 ** 20} MiB.`;
    throw new WhetstoneError("LIMIT_EXCEEDED", problem, { place: { file }, hint: "Scan it in parts." });
  }
  return decodeText(Buffer.concat(chunks), file);
}

/** Where there is a store, a scan finds what `execute` would. It never makes one. */
async function storedScreening({ db = process.env.WHETSTONE_DB || undefined }: Flags) {
  if (db === undefined && !existsSync(".whetstone/whetstone.db")) return undefined;
  await (await import("./store/shared.js")).requireStore({ db });
  const { withWhetstone } = await import("../open.js");
  return (await withWhetstone({ db }, (whetstone) => whetstone.config())).screening;
}

export async function run(path: string, flags: Flags): Promise<Outcome> {
  const { lines, source = "prompt", failOn, pattern: given = [] } = flags;
  if (failOn !== undefined && failOn !== "injection") {
    throw new WhetstoneError("INVALID_ARGUMENT", `scan cannot fail on "${failOn}".`, {
      hint: "Use --fail-on injection.",
    });
  }
  const { threshold, patterns = [] } = (await storedScreening(flags)) ?? {};
  const own = given.map((pattern, at) => ({ name: `pattern-${at + 1}`, pattern }));
  const { detect } = createDetector({ threshold, customPatterns: [...patterns, ...own] });
  // Refuses a wrong --source before waiting for input.
  detect("", { source });
  const file = path === "-" ? "stdin" : path;
  const content = await read(path, file);
  // Blank lines get a result too, so that the nth result is the nth line's.
  const texts = lines ? content.split(/\r\n?|\n/, limits.dataRows + 2) : [content];
  if (lines && texts.at(-1) === "" && texts.length <= limits.dataRows + 1) texts.pop();
  if (texts.length > limits.dataRows) {
    const problem = `It has over ${counted(limits.dataRows, "line")}.`;
    throw new WhetstoneError("LIMIT_EXCEEDED", problem, { place: { file }, hint: "Scan it in parts." });
  }
  const results = texts.map((text, at) => ({ ...(lines && { line: at + 1 }), ...detect(text, { source }) }));

  const flagged = results.filter(({ isInjection }) => isInjection);
  const details = flagged.flatMap(({ line, riskScore, matches }) => [
    `${file}${line ? `:${line}` : ""}  risk ${riskScore.toFixed(2)}`,
    ...matches.slice(0, matchesShown).map(({ rule, start, end, encodings }) => {
      const found = excerpt(texts[(line ?? 1) - 1]?.slice(start, Math.min(end, start + 400)) ?? "", 70);
      const visible = found.replace(/\p{Cf}/gu, "·");
      return `  ${rule} at ${start}-${end}${encodings ? ` (${encodings.join(", ")})` : ""}: ${visible}`;
    }),
    ...(matches.length > matchesShown ? [`  and ${matches.length - matchesShown} more; --json lists all`] : []),
  ]);
  const summary = `${flagged.length} of ${counted(results.length, lines ? "line" : "text")} flagged.`;
  const failure = failOn && flagged.length > 0 ? `--fail-on injection: ${summary}` : undefined;
  return { json: { results }, text: [...details, summary].join("\n"), failure };
}
