import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { definePrompt, hashOf } from "@x/core";
import { openStore } from "@x/store";

export interface Write {
  readonly kind: "commit" | "label" | "feedback" | "look" | "answer";
  /** Of the version that this round of writes began with. */
  readonly id: string;
  readonly text: string;
  readonly look?: number;
}

export const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** Starts store-writer.ts, or a `bundle` of it, and resolves when it waits for `run`. */
export async function startWriter(args: string[], bundle?: string) {
  const program = bundle ? [bundle] : ["--import", "tsx", pathOf("store-writer.ts")];
  const child = spawn(process.execPath, [...program, ...args], {
    cwd: pathOf("../.."),
    env: { ...process.env, TSX_TSCONFIG_PATH: pathOf("../tsconfig.json") },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  if ((await lines.next()).value !== "ready") throw new Error("A writer did not start.");
  const kill = () => void child.kill("SIGKILL");

  /** The writes that were acknowledged before the process ended. `onWrite` hears their count so far. */
  async function run(onWrite?: (count: number) => void): Promise<Write[]> {
    child.stdin.write("go\n");
    const writes: Write[] = [];
    for await (const line of lines) {
      writes.push(JSON.parse(line));
      onWrite?.(writes.length);
    }
    const [code, signal] = await closed;
    if (child.killed ? signal !== "SIGKILL" : code !== 0) throw new Error(`A writer ended with ${signal ?? code}.`);
    return writes;
  }
  return { run, kill };
}

/** Each acknowledged write that is missing, each write that is half there, and each fault that `verify` finds. */
export async function audit(file: string, writes: readonly Write[]): Promise<string[]> {
  const store = await openStore(file);
  const { prompts, feedback, answers, looks } = store;
  try {
    const { faults, rows } = await store.verify();
    const problems = faults.map(({ message }) => message);
    if (rows.executions !== rows.feedback) problems.push("A batch of records is half there.");
    const versions = await prompts.versions("shared");
    const head = (await prompts.refs("shared")).find(({ kind }) => kind === "branch");
    if (head?.id !== versions[0]?.id || versions.some(({ parents }, at) => parents[0] !== versions[at + 1]?.id)) {
      problems.push("The branch does not lead through every version.");
    }
    const contents = new Map(versions.map(({ id, contentHash }) => [id, contentHash]));
    const labelled = new Map((await prompts.moves("shared")).map(({ reason, to }) => [reason, to]));
    for (const { kind, id, text, look } of writes) {
      const isThere = {
        commit: async () => contents.get(id) === hashOf(definePrompt(text)),
        label: async () => labelled.get(text) === id,
        feedback: async () => (await feedback.feedback({ ids: [text], limit: 1 }))[0]?.version === id,
        // A look that was lost would be numbered 1 again.
        look: async () => (await looks.record({ key: id, rows: [] })) === look,
        answer: async () => (await answers.get(id))?.text === text,
      };
      if (!(await isThere[kind]())) problems.push(`The ${kind} of "${text}" was lost.`);
    }
    return problems;
  } finally {
    await store.close();
  }
}
