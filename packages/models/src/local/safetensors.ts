import type { FileHandle } from "node:fs/promises";
import { z } from "zod";
import { unsupported } from "./llama-config.js";
import { damaged } from "./source.js";

/** Reads one tensor, which must have the given shape, as 32-bit floats. */
export type ReadTensor = (name: string, shape: readonly number[]) => Promise<Float32Array>;

const offset = z.int().nonnegative();
const entry = z.object({ dtype: z.string(), shape: z.array(offset), data_offsets: z.tuple([offset, offset]) });
const mostHeaderBytes = 100e6;

const formats = new Map([
  ["F32", { bytes: 4, widen: (data: ArrayBuffer) => new Float32Array(data) }],
  ["BF16", { bytes: 2, widen: fromBrainFloats }],
  ["F16", { bytes: 2, widen: fromHalfFloats }],
]);

/** A safetensors file is the length of a JSON header, the header, and the tensors' bytes. */
export async function readSafetensors(handle: FileHandle, file: string, model: string) {
  const { size } = await handle.stat();
  async function bytesAt(position: number, length: number): Promise<ArrayBuffer> {
    if (position + length > size) throw damaged(file, "it is cut short");
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length; ) {
      const { bytesRead } = await handle.read(bytes, done, Math.min(length - done, 2 ** 30), position + done);
      if (bytesRead === 0) throw damaged(file, "it is cut short");
      done += bytesRead;
    }
    return bytes.buffer;
  }

  const headerBytes = Number(new DataView(await bytesAt(0, 8)).getBigUint64(0, true));
  if (headerBytes > mostHeaderBytes) throw damaged(file, "it is no safetensors file; a Git LFS pointer, perhaps");
  const header = parseHeader(await bytesAt(8, headerBytes), file);

  const read: ReadTensor = async (name, shape) => {
    const tensor = header[name];
    if (!tensor) throw damaged(file, `it has no tensor ${name}`);
    const format = formats.get(tensor.dtype);
    if (!format) throw unsupported(model, `weights of type ${tensor.dtype}`);
    if (`${tensor.shape}` !== `${shape}`) {
      throw damaged(file, `${name} has the shape [${tensor.shape}], and config.json calls for [${shape}]`);
    }
    const [start, end] = tensor.data_offsets;
    if (end - start !== shape.reduce((a, b) => a * b, format.bytes)) throw damaged(file, `${name} has a wrong length`);
    return format.widen(await bytesAt(8 + headerBytes + start, end - start));
  };
  const bytesOf = (name: string) => (header[name]?.data_offsets[1] ?? 0) - (header[name]?.data_offsets[0] ?? 0);
  return { names: Object.keys(header), read, bytesOf, size };
}

function parseHeader(bytes: ArrayBuffer, file: string) {
  try {
    const { __metadata__, ...tensors } = JSON.parse(new TextDecoder().decode(bytes));
    return z.record(z.string(), entry).parse(tensors);
  } catch {
    throw damaged(file, "its header is not that of a safetensors file");
  }
}

function fromBrainFloats(data: ArrayBuffer): Float32Array {
  const halves = new Uint16Array(data);
  const words = new Uint32Array(halves.length);
  for (let at = 0; at < halves.length; at++) words[at] = (halves[at] as number) << 16;
  return new Float32Array(words.buffer);
}

let halfFloats: Float32Array | undefined;

function fromHalfFloats(data: ArrayBuffer): Float32Array {
  halfFloats ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => {
    const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
    if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
    return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
  });
  const halves = new Uint16Array(data);
  const floats = new Float32Array(halves.length);
  for (let at = 0; at < halves.length; at++) floats[at] = halfFloats[halves[at] as number] as number;
  return floats;
}
