import { asText } from "@x/core";
import type { RequestError } from "./request-error.js";

const kinds = ["executions", "feedback", "gaps"] as const;

/** A record as it will be sent. Its id is in the text, so sending it again doubles nothing. */
export interface Item {
  readonly kind: (typeof kinds)[number];
  readonly json: string;
  readonly bytes: number;
  /** The rollout that would miss it. */
  readonly rollout?: string;
}

const encoder = new TextEncoder();

export function itemOf(kind: Item["kind"], record: object, rollout?: string): Item {
  const json = asText(record, kind);
  return { kind, json, bytes: encoder.encode(json).length, rollout };
}

/** To drop a record for its size would let one user's huge or deeply nested input void a rollout. */
export function withoutTexts(item: Item): Item {
  const { input, output, comment, correction, metadata, ...rest } = JSON.parse(item.json);
  if ((input ?? output ?? comment ?? correction ?? metadata) === undefined) return item;
  const omitted = "The texts and metadata were past a limit.";
  return metadata?.omitted === omitted ? item : itemOf(item.kind, { ...rest, metadata: { omitted } }, item.rollout);
}

export const batchRecords = 500;
const batchBytes = 2 ** 20;

/** The first items, as many as suit one request, and at least one. Gaps travel alone, so that they are stored first. */
export function nextBatch(queue: readonly Item[], most: number): Item[] {
  let bytes = 0;
  const first = queue.slice(0, most);
  const end = first.findIndex((item, at) => {
    bytes += item.bytes;
    return at > 0 && (bytes > batchBytes || (first[0]?.kind === "gaps" && item.kind !== "gaps"));
  });
  return end < 0 ? first : first.slice(0, end);
}

export function bodyOf(batch: readonly Item[]): string {
  const lists = kinds.map((kind) => `"${kind}":[${batch.flatMap((item) => (item.kind === kind ? item.json : []))}]`);
  return `{${lists}}`;
}

/** Whether the fault lies in the records, so that sending the same again is of no use. */
export function isRefusal(batch: readonly Item[], { status, code }: RequestError): boolean {
  if (code === "NOT_FOUND") return batch[0]?.kind === "gaps";
  return status === 413 || (status === 400 && code !== "SERVER_UNREACHABLE");
}

/** The record that was refused, where that is known. */
export function culpritIn(batch: readonly Item[], { place }: RequestError): Item | undefined {
  if (batch.length === 1) return batch[0];
  return batch.filter(({ kind }) => place?.field?.startsWith(kind))[(place?.row ?? 0) - 1];
}
