import { availableParallelism } from "node:os";
import { isMainThread } from "node:worker_threads";
import { messageOf, WhetstoneError } from "@x/core";
import type { InferenceSession } from "onnxruntime-node";
import type { LocalOptions } from "./options.js";

export type Runtime = Awaited<ReturnType<typeof loadRuntime>>;

/** Small models are bound by memory bandwidth, so threads past this many only add waiting. */
const mostDefaultThreads = 8;

/** ONNX Runtime's install script only fetches CUDA files, which are not used. */
const install = "npm install --ignore-scripts onnxruntime-node@1.30 @huggingface/tokenizers@0.2 @huggingface/jinja@0.5";

export async function loadRuntime() {
  // ONNX Runtime uploads usage data unless it finds this set when its library is loaded.
  // A worker thread has only a copy of the environment, which the library would not see.
  if (!isMainThread && process.env.ORT_DISABLE_TELEMETRY !== "1") {
    throw new WhetstoneError("INVALID_ARGUMENT", "A worker thread cannot switch off ONNX Runtime's telemetry.", {
      hint: "Start the process with ORT_DISABLE_TELEMETRY=1 to run local models in a worker thread.",
    });
  }
  process.env.ORT_DISABLE_TELEMETRY = "1";
  try {
    const { InferenceSession, Tensor } = await import("onnxruntime-node");
    const { Tokenizer } = await import("@huggingface/tokenizers");
    const { Template } = await import("@huggingface/jinja");
    return { InferenceSession, Tensor, Tokenizer, Template };
  } catch (cause) {
    const reason = messageOf(cause).split("\n")[0];
    throw new WhetstoneError("RUNTIME_MISSING", `The runtime for local models did not load (${reason}).`, {
      hint: `Name a hosted model, such as openai:NAME, or run "${install}" in the project that has Whetstone (with --global if Whetstone is global).`,
      cause,
    });
  }
}

export function threadCount({ threads }: LocalOptions): number {
  const given = threads ?? (process.env.WHETSTONE_THREADS || undefined);
  if (given === undefined) return Math.min(availableParallelism(), mostDefaultThreads);
  const count = Number(given);
  if (Number.isInteger(count) && count >= 1 && count <= 256) return count;
  const name = threads === undefined ? "WHETSTONE_THREADS" : "The option threads";
  throw new WhetstoneError("INVALID_ARGUMENT", `${name} must be a whole number from 1 to 256, not "${given}".`);
}

export function openSession(runtime: Runtime, file: string, threads: number): Promise<InferenceSession> {
  return runtime.InferenceSession.create(file, {
    intraOpNumThreads: threads,
    // Shapes change with every call, so a memory plan would never be used twice.
    enableMemPattern: false,
    // Failures arrive as exceptions; the runtime would print each of them too.
    logSeverityLevel: 4,
    // A thread that spins while it waits takes the core from the one it waits for, once cores are shared.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  }).catch((cause) => {
    throw new WhetstoneError("MODEL_FAILED", `The model does not load (${messageOf(cause).trim()}).`, {
      place: { file },
      hint: "If it lies in the cache, delete its folder and it is made again.",
      cause,
    });
  });
}
