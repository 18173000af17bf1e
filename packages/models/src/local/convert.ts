import { mkdir, open, readdir } from "node:fs/promises";
import { join } from "node:path";
import { discard, makeOnce } from "./cache-dir.js";
import { type LlamaConfig, unsupported } from "./llama-config.js";
import { writeLlamaGraph } from "./llama-graph.js";
import { onnxWriter, weightsFile } from "./onnx-writer.js";
import type { LocalOptions } from "./options.js";
import { readSafetensors } from "./safetensors.js";
import type { Source } from "./source.js";

/** Names converted models and their cached answers. Raise it with any change that can alter an answer. */
export const format = "int8-v1";

interface Conversion extends LocalOptions {
  readonly source: Source;
  readonly stamp: string;
  readonly config: LlamaConfig;
  readonly signal?: AbortSignal;
}

/** The path of the model as ONNX, converted first unless the cache has it. */
export async function convert(job: Conversion): Promise<string> {
  const { source, stamp, signal } = job;
  const name = `${format}-${stamp}`;
  await makeOnce(join(source.home, name), async (draft) => {
    const file = await source.find("model.safetensors", signal);
    if (!file) {
      const sharded = await source.find("model.safetensors.index.json", signal);
      throw sharded ? unsupported(source.name, "sharded weights") : source.missing("model.safetensors");
    }
    await mkdir(draft);
    await write(file, draft, job);
    // A folder that is trained again and again would otherwise fill the disk with its old conversions.
    for (const other of await readdir(source.home)) {
      if (other.startsWith(`${format}-`) && other !== name) await discard(join(source.home, other));
    }
  });
  return join(source.home, name, "model.onnx");
}

async function write(file: string, folder: string, { source, config, signal, onProgress }: Conversion): Promise<void> {
  const input = await open(file);
  try {
    const { names, read, bytesOf, size } = await readSafetensors(input, file, source.name);
    const bias = names.find((name) => name.endsWith(".bias"));
    if (bias) throw unsupported(source.name, `biases (${bias})`);
    const report = (done: number) =>
      onProgress?.({ model: source.name, step: "convert", file: "model.safetensors", done, total: size });
    const seen = new Set<string>();
    let done = 0;

    const weights = await open(join(folder, weightsFile), "w");
    try {
      const graph = onnxWriter(weights);
      await writeLlamaGraph(graph, config, (name, shape) => {
        signal?.throwIfAborted();
        report(done);
        if (!seen.has(name)) done += bytesOf(name);
        seen.add(name);
        return read(name, shape);
      });
      await graph.save(join(folder, "model.onnx"));
    } finally {
      await weights.close();
    }
    report(size);
  } finally {
    await input.close();
  }
}
