/** Databases bound the parameters of a statement. */
export function* parts<T>(items: readonly T[] = []): Generator<T[]> {
  const size = 1000;
  for (let at = 0; at < items.length; at += size) yield items.slice(at, at + size);
}

/** Bounded in text, since one row may be megabytes. */
export function* batchesOf<Row extends object>(rows: readonly Row[]): Generator<Row[]> {
  let [start, length] = [0, 0];
  for (const [at, row] of rows.entries()) {
    length += textLength(row);
    if (length < 2 ** 22 && at < rows.length - 1) continue;
    yield rows.slice(start, at + 1);
    [start, length] = [at + 1, 0];
  }
}

export function textLength(row: object): number {
  return Object.values(row).reduce((sum, value) => sum + (typeof value === "string" ? value.length : 0), 0);
}
