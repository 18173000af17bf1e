import { createHash } from "node:crypto";
import { canonicalJson, type SealedRecord, WhetstoneError } from "@x/core";

/** Equal to core's `hashOf`, and several times as fast: every record that is read passes through it. */
function checksumOf(record: object): string {
  return createHash("sha256")
    .update(canonicalJson({ ...record, checksum: undefined }))
    .digest("hex");
}

export function seal<T extends object>(record: T): T & { checksum: string } {
  return { ...record, checksum: checksumOf(record) };
}

export function isIntact(record: SealedRecord): boolean {
  return record.checksum === checksumOf(record);
}

export function verified<T extends SealedRecord>(records: T[]): T[] {
  const damaged = records.find((record) => !isIntact(record));
  if (!damaged) return records;
  throw new WhetstoneError("CHECKSUM_MISMATCH", `The record "${damaged.id}" has changed since it was stored.`, {
    hint: "Restore the store from a backup, or prune the record. `whetstone verify` lists every such record.",
  });
}
