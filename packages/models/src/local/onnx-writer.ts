import { type FileHandle, writeFile } from "node:fs/promises";
import protobuf from "protobufjs/minimal.js";

// The few messages of onnx.proto that one graph needs. The numbers are that file's field numbers.

export type OnnxWriter = ReturnType<typeof onnxWriter>;
type ElementType = keyof typeof elementTypes;
type Attributes = Record<string, number | { float: number }>;

const elementTypes = { float32: 1, uint8: 2, int32: 6, int64: 7 };
export const weightsFile = "weights.bin";
/** The runtime maps weights into memory where they start on a page. */
const pageBytes = 4096;

/** Collects a graph. Large tensors go straight to `weights`, the file named `weightsFile` beside the graph's. */
export function onnxWriter(weights: FileHandle) {
  const graph: Uint8Array[] = [];
  let names = 0;
  let weightBytes = 0;

  const declare = (field: number) => (name: string, type: ElementType, shape: readonly (number | string)[]) => {
    const sizes = shape.map((size) => nested(1, typeof size === "string" ? text(2, size) : integer(1, size)));
    graph.push(nested(field, text(1, name), nested(2, nested(1, integer(1, elementTypes[type]), nested(2, ...sizes)))));
    return name;
  };

  return {
    input: declare(11),
    output: declare(12),

    async constant(type: ElementType, shape: readonly number[], values: ArrayBufferView): Promise<string> {
      const name = `constant${names++}`;
      const bytes = Buffer.from(values.buffer, values.byteOffset, values.byteLength);
      const head = [...shape.map((size) => integer(1, size)), integer(2, elementTypes[type]), text(8, name)];
      if (bytes.length < pageBytes) {
        graph.push(nested(5, ...head, nested(9, bytes)));
        return name;
      }
      const place = Object.entries({ location: weightsFile, offset: weightBytes, length: bytes.length });
      const entries = place.map(([key, value]) => nested(13, text(1, key), text(2, `${value}`)));
      graph.push(nested(5, ...head, ...entries, integer(14, 1)));
      const padding = Buffer.alloc((pageBytes - (bytes.length % pageBytes)) % pageBytes);
      await weights.writeFile(bytes);
      await weights.writeFile(padding);
      weightBytes += bytes.length + padding.length;
      return name;
    },

    /** Adds an operator, named "Add" or "com.microsoft:MatMulNBits", and returns its first output. */
    node(operator: string, inputs: string[], attributes: Attributes = {}, outputs = [`value${names++}`]): string {
      const [type = "", domain = ""] = operator.split(":").reverse();
      const settings = Object.entries(attributes).map(([key, value]) =>
        typeof value === "number"
          ? nested(5, text(1, key), integer(3, value), integer(20, 2))
          : nested(5, text(1, key), float(2, value.float), integer(20, 1)),
      );
      const ends = [...inputs.map((name) => text(1, name)), ...outputs.map((name) => text(2, name))];
      graph.push(nested(1, ...ends, text(4, type), ...settings, text(7, domain)));
      return outputs[0] as string;
    },

    async save(file: string): Promise<void> {
      const operatorSet = (domain: string, version: number) => nested(8, text(1, domain), integer(2, version));
      const head = [integer(1, 9), operatorSet("", 17), operatorSet("com.microsoft", 1)];
      await weights.sync();
      await writeFile(file, Buffer.concat([...head, nested(7, text(2, "model"), ...graph)]), { flush: true });
    },
  };
}

/** A field's tag is its number, followed by three bits that say how its value is encoded. */
const tagged = (field: number, wireType: number) => protobuf.Writer.create().uint32(field * 8 + wireType);

const integer = (field: number, value: number) => tagged(field, 0).int64(value).finish();
const float = (field: number, value: number) => tagged(field, 5).float(value).finish();
const text = (field: number, value: string) => tagged(field, 2).string(value).finish();
const nested = (field: number, ...parts: Uint8Array[]) => tagged(field, 2).bytes(Buffer.concat(parts)).finish();
