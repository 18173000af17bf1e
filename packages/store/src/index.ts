export { type OpenOptions, openStore } from "./open-store.js";
export { readSqliteSchema } from "./read-sqlite-schema.js";
export type { ImportResult } from "./transfer/merge.js";
export type { ExportOptions, StoreTools } from "./transfer/transfer.js";
export type { Fault, Verification } from "./verify/verify.js";
