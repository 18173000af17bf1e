/** Input past one of these is refused with `LIMIT_EXCEEDED`. The manual's table of limits lists each. */
export const limits = Object.freeze({
  promptFileBytes: 32 * 2 ** 20,
  dataFileBytes: 256 * 2 ** 20,
  dataRows: 1_000_000,
  nestingDepth: 64,
  nameLength: 255,
});
