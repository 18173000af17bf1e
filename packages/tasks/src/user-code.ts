import { basename, resolve } from "node:path";
import { asText, WhetstoneError } from "@x/core";
import type { Score, Scorer, Task, TaskInput, TaskOutput } from "@x/evaluator";
import { type Access, createEndpoint } from "./endpoint.js";
import { languageModelOf } from "./language-model.js";
import { loadExport, readCode } from "./load-module.js";
import type { ProcessOptions } from "./process.js";
import { pythonCommand } from "./python.js";
import { createWorker, type Worker } from "./worker.js";

/** What a task in TypeScript gets: the row, and the run's model in the forms that other clients take. */
export interface ProgramInput extends TaskInput, Access {
  /** For the AI SDK's `generateText` and `streamText`. */
  readonly languageModel: ReturnType<typeof languageModelOf>;
}

export interface Program extends Pick<Task, "id" | "calls" | "inputs"> {
  (input: ProgramInput): TaskOutput | Promise<TaskOutput>;
}

/** A function; the path of a TypeScript, JavaScript or Python file; or a command that speaks the line protocol. */
export type TaskSource = Program | string | { readonly command: string };

/** Makes tasks and scorers of the user's code. Nothing is started before the first row. */
export interface UserCode {
  task(source: TaskSource): Promise<Task>;
  scorer(path: string): Promise<Scorer>;
  /** Ends every process and the endpoint. */
  close(): Promise<void>;
}

/** @param idleMs A process is taken to hang after this long with no reply and no call. */
export function createUserCode({ idleMs = 120_000 }: { readonly idleMs?: number } = {}): UserCode {
  const endpoint = createEndpoint();
  const workers: Worker[] = [];

  function start(kind: "task" | "scorer", command: ProcessOptions["command"]): Worker {
    const options = { title: `The ${kind}`, command, idleMs, lastServed: endpoint.lastServed };
    const worker = createWorker(options, kind === "task" ? "TASK_FAILED" : "SCORER_FAILED");
    workers.push(worker);
    return worker;
  }

  function processTask(command: ProcessOptions["command"], id: string): Task {
    const worker = start("task", command);
    const task = (row: TaskInput) =>
      endpoint.serve(row, async (access) => {
        const { output, context, trace } = await worker.ask({ input: row.input, ...access }, row.signal);
        if (output === undefined || output === null) throw new Error('The task replied with no "output".');
        const value = typeof output === "string" ? undefined : output;
        return {
          output: asText(output),
          value,
          context: context ?? undefined,
          trace: trace ?? undefined,
        } as TaskOutput;
      });
    return Object.assign(task, { id, isOpaque: true });
  }

  function functionTask(program: Program, id = program.id ?? String(program)): Task {
    const task = (row: TaskInput) =>
      endpoint.serve(row, (access) => program({ ...row, ...access, languageModel: languageModelOf(row.model) }));
    return Object.assign(task, program, { id });
  }

  return {
    async task(source) {
      if (typeof source === "function") return functionTask(source);
      if (typeof source !== "string") {
        if (source.command?.trim()) return processTask(source.command, `command:${source.command}`);
        throw new WhetstoneError("INVALID_ARGUMENT", "The task's command is blank.");
      }
      const python = await pythonIn(source, "task", "output");
      if (python) return processTask(python.command, python.id);
      const { value, hash } = await loadExport(source);
      if (typeof value === "function")
        return functionTask(value as Program, `${(value as Program).id ?? "file"}:${hash}`);
      throw new WhetstoneError("INVALID_ARGUMENT", "The default export is not a function.", {
        place: { file: source },
        hint: "A task is like async ({ model, render }) => (await model.generate(await render())).text.",
      });
    },
    async scorer(path) {
      const python = await pythonIn(path, "score", "score");
      if (!python) return loadScorer(path);
      const worker = start("scorer", python.command);
      const scorer: Scorer = async ({ output, expected, input, columns, context = null, trace = null, signal }) => {
        const { score, reason, scores } = await worker.ask(
          { output, expected, input, columns, context, trace },
          signal,
        );
        return {
          score: typeof score === "boolean" ? Number(score) : score,
          reason: reason ?? undefined,
          scores: scores ?? undefined,
        } as Score;
      };
      return Object.assign(scorer, { id: python.id });
    },
    async close() {
      await Promise.all([endpoint.close(), ...workers.map((worker) => worker.close())]);
    },
  };
}

/** For `FILE.py` or `FILE.py:FUNCTION`. The id holds the file's hash, so that an edit makes it another task. */
async function pythonIn(source: string, usualName: string, field: "output" | "score") {
  const [, file, name = usualName] = /^(.*\.py)(?::(\w+))?$/s.exec(source) ?? [];
  if (file === undefined) return undefined;
  return {
    command: pythonCommand(resolve(file), name, field),
    id: `${basename(file)}:${name}:${(await readCode(file)).hash.slice(0, 12)}`,
  };
}

async function loadScorer(path: string): Promise<Scorer> {
  const { value, hash } = await loadExport(path);
  const place = { file: path };
  if (typeof value !== "function") {
    throw new WhetstoneError("INVALID_ARGUMENT", "The default export is not a function.", {
      place,
      hint: "Export one like ({ output, expected }) => ({ score: output === expected ? 1 : 0 }).",
    });
  }
  const own = value as Scorer;
  const { needsExpected = false, needsContext, calls = 0, answerColumns, ideal, names } = own;
  if (!Number.isInteger(calls) || calls < 0) {
    throw new WhetstoneError("INVALID_ARGUMENT", `A scorer's calls must be a whole number, not ${calls}.`, { place });
  }
  const scorer: Scorer = (input) => own(input);
  return Object.assign(scorer, { id: `file:${hash}`, needsExpected, needsContext, calls, answerColumns, ideal, names });
}
