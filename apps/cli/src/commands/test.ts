import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { counted, isWhetstoneError, WhetstoneError } from "@x/core";
import type { NamedGrid } from "@x/evaluator";
import type { Outcome } from "../outcome.js";
import { gridOutcome } from "../print/grid.js";
import { withoutSecrets } from "../print/secrets.js";
import { paint } from "../print/text.js";
import { projectFile, readProject, type Suite, suiteNamed } from "../project/read.js";
import { prepareReport } from "../report.js";
import { runGrid, type Subject } from "../run-grid.js";

type Flags = Partial<Suite> & { readonly watch?: boolean; readonly dryRun?: boolean; readonly json?: boolean };

const isFile = (argument: string) => /\.(ya?ml|json)$/i.test(argument);

export async function run(named: string[], given: Flags): Promise<Outcome> {
  const { names, flags, file } = await entered(named, given);
  const read = new Set([file, ...names.filter(isFile)]);
  const once = () => testAll(names, flags, file, read);
  if (!flags.watch) return once();
  return (await import("../project/watch.js")).watching(once, read, flags.json);
}

/** A project's paths are relative to its file, so the command moves to that folder, and takes its own paths along. */
async function entered(named: readonly string[], flags: Flags) {
  const [first = "", ...names] = named;
  if (!isFile(first) || !(await readProject(first))) return { names: named, flags, file: projectFile };
  const paths = (["db", "data", "prices", "task"] as const).flatMap((key) =>
    flags[key] && !/^\w*:/.test(flags[key]) ? [[key, resolve(flags[key])]] : [],
  );
  const own = { ...flags, ...Object.fromEntries(paths), out: flags.out?.map((path) => resolve(path)) };
  process.chdir(dirname(first));
  return { names, flags: own, file: basename(first) };
}

async function subjectsOf(
  names: readonly string[],
  { out: _, ...flags }: Flags,
  file: string,
): Promise<Map<string, Subject>> {
  if (!names.some(isFile) && !existsSync(file)) {
    const hint = existsSync("promptfooconfig.yaml")
      ? "To run promptfoo's: whetstone test promptfooconfig.yaml"
      : '"whetstone init" writes one.';
    throw new WhetstoneError("FILE_UNREADABLE", "There is no project file in this folder.", { place: { file }, hint });
  }
  const suites =
    (names.length > 0 && names.every(isFile) ? undefined : await readProject(file)) ?? new Map<string, Suite>();
  const chosen = names.length > 0 ? names : [...suites.keys()];
  return new Map(
    chosen.map((name) => [
      name,
      isFile(name) ? { ...flags, promptfoo: name } : { ...suiteNamed(suites, name, file), ...flags },
    ]),
  );
}

/** @param read Is given the files that the suites read. */
async function testAll(names: readonly string[], flags: Flags, file: string, read: Set<string>): Promise<Outcome> {
  const subjects = await subjectsOf(names, flags, file);
  for (const { prompts = [], data, task, scorer = [] } of subjects.values()) {
    for (const each of [...prompts, data, task, ...scorer.map((text) => text.replace(/^.*[=: ]/, ""))])
      if (each && existsSync(each)) read.add(each);
  }
  const whole = await prepareReport({ out: flags.out }, [...read]);

  // No suite spends a call before all are known to be sound.
  const planned = [];
  for (const [name, subject] of subjects) {
    const { grid } = await runGrid(subject, flags.dryRun ? "aloud" : "quiet").catch((error) =>
      Promise.reject(inSuite(error, name, file)),
    );
    planned.push({ name, plannedCalls: grid.plannedCalls });
  }
  if (flags.dryRun) {
    return {
      json: { suites: planned },
      text: planned.map(({ name, plannedCalls }) => `${name}: at most ${counted(plannedCalls, "call")}`).join("\n"),
    };
  }

  const grids: NamedGrid[] = [];
  const outcomes: (Outcome & { name: string })[] = [];
  for (const [name, subject] of subjects) {
    try {
      const { grid, report } = await runGrid(subject);
      grids.push({ ...grid, suite: name });
      outcomes.push({ name, ...(await report.finish([grid], gridOutcome(grid))) });
    } catch (error) {
      if (!isWhetstoneError(error) || subjects.size === 1) throw error;
      outcomes.push({
        name,
        json: { error: { code: error.code } },
        text: "It could not be finished.",
        failure: withoutSecrets(error.message),
      });
    }
  }
  const failed = outcomes.filter(({ failure }) => failure);
  const lines = outcomes.flatMap(({ name, text, failure }) => [
    paint(failure ? "red" : "green", `${name}: ${failure ? "failed" : "passed"}`),
    text,
    "",
  ]);
  return whole.finish(grids, {
    json: {
      passed: failed.length === 0,
      suites: outcomes.map(({ name, json, failure }) => ({ name, passed: !failure, failure, ...json })),
    },
    text: [...lines, `${outcomes.length - failed.length} of ${counted(outcomes.length, "suite")} passed.`].join("\n"),
    failure: failed.map(({ name, failure = "" }) => failure.replace(/^/gm, () => `${name}: `)).join("\n") || undefined,
  });
}

/** An error that names no file of its own is the fault of the suite's settings. */
function inSuite(error: unknown, name: string, file: string): unknown {
  if (!isWhetstoneError(error) || error.place?.file) return error;
  const place = isFile(name)
    ? { ...error.place, file: name }
    : { file, field: ["suites", name, error.place?.field].filter(Boolean).join(".") };
  return new WhetstoneError(error.code, error.problem, { place, hint: error.hint });
}
