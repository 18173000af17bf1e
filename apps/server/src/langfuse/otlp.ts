import { isWhetstoneError, limits } from "@x/core";
import protobuf from "protobufjs/minimal.js";
import * as z from "zod";
import { Refusal } from "../errors.js";

// JSON may write a 64-bit number as text.
const long = z.union([z.number(), z.string().regex(/^-?\d{1,20}$/)]);
const value = z.object({
  stringValue: z.string().nullish(),
  boolValue: z.boolean().nullish(),
  intValue: long.nullish(),
  doubleValue: z.union([z.number(), z.string()]).nullish(),
});
export const span = z.object({
  traceId: z.string().regex(/^[\da-f]{32}$/i, "It must be 32 hex digits"),
  spanId: z.string().regex(/^[\da-f]{16}$/i, "It must be 16 hex digits"),
  parentSpanId: z.string().nullish(),
  startTimeUnixNano: long.nullish(),
  endTimeUnixNano: long.nullish(),
  attributes: z.array(z.object({ key: z.string().default(""), value: value.nullish() })).nullish(),
  status: z.object({ code: z.union([z.int(), z.string()]).nullish(), message: z.string().nullish() }).nullish(),
});

/** The parts of OTLP's `ExportTraceServiceRequest` that are read. */
export const exportRequest = z.object({
  resourceSpans: z
    .array(z.object({ scopeSpans: z.array(z.object({ spans: z.array(z.unknown()).nullish() })).nullish() }))
    .nullish(),
});

export type Span = z.output<typeof span>;

type Scalar = keyof typeof scalars;
/** By field number: its name in JSON, and what it holds. A message in a list repeats. */
type Fields = { readonly [field: number]: readonly [name: string, holds: Scalar | Fields | [Fields]] };

const scalars = {
  text: [2, (reader: protobuf.Reader) => reader.string()],
  hex: [2, (reader: protobuf.Reader) => Buffer.from(reader.bytes()).toString("hex")],
  bool: [0, (reader: protobuf.Reader) => reader.bool()],
  int: [0, (reader: protobuf.Reader) => String(reader.int64())],
  time: [1, (reader: protobuf.Reader) => String(reader.fixed64())],
  double: [1, (reader: protobuf.Reader) => String(reader.double())],
} as const;
const anyValue: Fields = {
  1: ["stringValue", "text"],
  2: ["boolValue", "bool"],
  3: ["intValue", "int"],
  4: ["doubleValue", "double"],
};
const spanFields: Fields = {
  1: ["traceId", "hex"],
  2: ["spanId", "hex"],
  4: ["parentSpanId", "hex"],
  7: ["startTimeUnixNano", "time"],
  8: ["endTimeUnixNano", "time"],
  9: ["attributes", [{ 1: ["key", "text"], 2: ["value", anyValue] }]],
  15: ["status", { 2: ["message", "text"], 3: ["code", "int"] }],
};
const requestFields: Fields = { 1: ["resourceSpans", [{ 2: ["scopeSpans", [{ 2: ["spans", [spanFields]] }]] }]] };

/** A request in protobuf as JSON would have it. It is read field by field, so that their number can be limited. */
export function decodeRequest(bytes: Uint8Array): unknown {
  let values = 0;
  function decode(part: Uint8Array, fields: Fields): Record<string, unknown> {
    const reader = protobuf.Reader.create(part);
    const message: Record<string, unknown> = {};
    while (reader.pos < reader.len) {
      if (++values > limits.requestValues) {
        throw new Refusal("LIMIT_EXCEEDED", `A request's body may hold at most ${limits.requestValues} values.`);
      }
      const tag = reader.uint32();
      const [name, holds] = fields[tag >>> 3] ?? [];
      const wireType = tag & 7;
      const expected = typeof holds === "string" ? scalars[holds][0] : 2;
      // OTLP has no groups, and skipping one would read fields that are not counted.
      if (tag < 8 || wireType === 3 || (holds && wireType !== expected)) throw new Error("wrong wire type");
      if (!name || !holds) reader.skipType(wireType);
      else if (typeof holds === "string") message[name] = scalars[holds][1](reader);
      else if (Array.isArray(holds)) {
        message[name] ??= [];
        (message[name] as unknown[]).push(decode(reader.bytes(), holds[0]));
      } else message[name] = decode(reader.bytes(), holds);
    }
    return message;
  }
  try {
    return decode(bytes, requestFields);
  } catch (error) {
    throw isWhetstoneError(error) ? error : new Refusal("INVALID_ARGUMENT", "The body is not OTLP traces in protobuf.");
  }
}

/** An `ExportTraceServiceResponse`. */
export function encodeResponse(partial?: { rejectedSpans: number; errorMessage: string }): Uint8Array {
  const writer = protobuf.Writer.create();
  const tag = (field: number, wireType: number) => writer.uint32((field << 3) | wireType);
  if (partial) {
    tag(1, 2).fork();
    tag(1, 0).int64(partial.rejectedSpans);
    tag(2, 2).string(partial.errorMessage).ldelim();
  }
  return writer.finish();
}
