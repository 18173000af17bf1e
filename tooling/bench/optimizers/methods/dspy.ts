import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { installOnce, noTelemetry, peersFolder } from "../../peers.js";
import { type Answers, type Found, type Job, peerSettings } from "./method.js";

export const dspyAdapters = ["xml", "chat", "json"] as const;
export type DspyAdapter = (typeof dspyAdapters)[number];

const file = (name: string) => fileURLToPath(new URL(`dspy/${name}`, import.meta.url));
export const dspyPins = readFileSync(file("requirements.txt"), "utf8");

export interface Dspy {
  run(
    job: Job,
    options: {
      optimizer: "none" | "mipro" | "gepa" | "knn";
      neighbours?: number;
      copying?: { before: string; after: string };
    },
  ): Promise<Found>;
  close(): void;
}

/** DSPy in one Python process, which is started on first use and again if it dies. */
export function openDspy(adapter: DspyAdapter): Dspy {
  let worker: ReturnType<typeof startWorker> | undefined;
  function ask<T>(request: object): Promise<T> {
    if (!worker?.alive()) worker = startWorker();
    return worker.ask<T>(request);
  }
  return {
    async run(job, options) {
      const search = {
        ...job,
        ...options,
        adapter,
        ...(options.optimizer !== "knn" &&
          peerSettings({ ...job, budget: job.budget / (options.copying ? 3 : 1) }, options.optimizer)),
      };
      return {
        ...(await ask<Omit<Found, "answer">>({ search })),
        answer: (messages) => ask<Answers>({ messages }),
      };
    },
    close: () => worker?.close(),
  };
}

function startWorker() {
  const home = join(peersFolder, "python");
  const python = join(home, "bin", "python");
  installOnce("dspy", dspyPins, [
    ["python3", "-m", "venv", home],
    [python, "-m", "pip", "install", "--quiet", "--requirement", file("requirements.txt")],
  ]);
  // It inherits no variable, so that it sees no key and no proxy.
  const env = { ...noTelemetry, DSPY_CACHEDIR: join(home, "cache"), OMP_NUM_THREADS: "1", PYTHONHASHSEED: "0" };
  const child = spawn(python, [file("worker.py")], { env });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let lastWords = "";
  let alive = true;
  const note = (text: unknown) => {
    lastWords = `${lastWords}${text}`.slice(-500);
  };
  child.on("error", note);
  child.stdin.on("error", note);
  child.stderr.on("data", note);

  return {
    alive: () => alive && child.exitCode === null && child.signalCode === null,
    close: () => void child.stdin.end(),
    async ask<T>(request: object): Promise<T> {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const line = await lines.next();
      alive = !line.done;
      if (line.done) throw new Error(`Python ended: ${lastWords}`);
      const reply: { result: T; error?: string } = JSON.parse(line.value);
      if (reply.error) throw new Error(reply.error);
      return reply.result;
    },
  };
}
