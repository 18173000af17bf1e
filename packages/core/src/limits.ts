/** Input past one of these is refused with `LIMIT_EXCEEDED`. The manual's table of limits lists each. */
export const limits = Object.freeze({
  promptFileBytes: 32 * 2 ** 20,
  dataFileBytes: 256 * 2 ** 20,
  yamlFileBytes: 8 * 2 ** 20,
  dataRows: 1_000_000,
  exportLineBytes: 256 * 2 ** 20,
  nestingDepth: 64,
  nameLength: 255,
  promptDetailsLength: 65_536,
  recordBytes: 4 * 2 ** 20,
  pageRecords: 1000,
  partialUses: 1000,
  matchMs: 2000,
  scanLength: 32 * 2 ** 20,
  editDistanceCells: 1e9,
  retrievedChunks: 100_000,
  retrievedLength: 32 * 2 ** 20,
});
