import { hashOf, type SealedRecord, WhetstoneError } from "@x/core";

const checksumOf = (record: object) => hashOf({ ...record, checksum: undefined });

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
