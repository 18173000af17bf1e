import { Worker } from "node:worker_threads";
import { type ErrorCode, WhetstoneError } from "@x/core";
import type { ModelFlags } from "../flags.js";
import type { Asked, Told, Work } from "./thread.js";

/** The command's own file, which in a thread runs `thread.ts`. Every chunk of the bundle lies beside it. */
const entry = "./index.js";

interface Listeners {
  onTold?(told: Exclude<Told, { id: number }>): void;
  onCrash?(error: unknown): void;
}

/** @param flags Those of the facade that it opens. Without them, it can only parse. */
export function startThread(flags?: ModelFlags, { onTold, onCrash }: Listeners = {}) {
  // A thread has only a copy of the environment, and ONNX Runtime reads the process's own.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const thread = new Worker(new URL(entry, import.meta.url), { workerData: { isWhetstoneBackground: true, flags } });
  const waiting = new Map<number, { resolve(result: never): void; reject(error: unknown): void }>();
  const ended = new Promise((resolve) => thread.once("exit", resolve));
  let last = 0;
  const post = (asked: Asked) => thread.postMessage(asked);

  thread.on("message", (told: Told) => {
    if (!("id" in told)) return onTold?.(told);
    const { code, problem, ...details } = told.error ?? {};
    if (!told.error) waiting.get(told.id)?.resolve(told.result as never);
    else
      waiting
        .get(told.id)
        ?.reject(new WhetstoneError((code ?? "SERVER_FAILED") as ErrorCode, String(problem), details));
    waiting.delete(told.id);
  });
  thread.on("error", (error: NodeJS.ErrnoException) => {
    const isLarge = error.code === "ERR_WORKER_OUT_OF_MEMORY";
    const failure = isLarge
      ? new WhetstoneError("LIMIT_EXCEEDED", "This takes more memory than the server has.")
      : error;
    for (const { reject } of waiting.values()) reject(failure);
    onCrash?.(error);
  });

  return {
    ask: <Name extends keyof Work>(name: Name) =>
      ((...given: unknown[]) =>
        new Promise((resolve, reject) => {
          waiting.set(++last, { resolve, reject });
          post({ id: last, name, given });
        })) as Work[Name],
    async stop(): Promise<void> {
      post("stop");
      await ended;
    },
  };
}
