import { breathe } from "./breathe.js";
import { WhetstoneError } from "./error.js";

/**
 * Maps `items` with at most `concurrency` running at once, and keeps their order. After a failure nothing new starts,
 * and the work under way is awaited before the first failure is thrown, so that no call outlives its caller.
 */
export async function mapConcurrent<T, R>(
  items: readonly T[],
  concurrency: number,
  map: (item: T, index: number) => Promise<R>,
): Promise<R[]> {
  const results = new Array<R>(items.length);
  const failures: unknown[] = [];
  let next = 0;
  async function work(): Promise<void> {
    while (next < items.length && failures.length === 0) {
      const index = next++;
      try {
        results[index] = await map(items[index] as T, index);
      } catch (error) {
        failures.push(error);
      }
      await breathe();
    }
  }
  if (!(concurrency >= 1)) {
    throw new WhetstoneError("INVALID_ARGUMENT", `Concurrency must be 1 or more, not ${concurrency}.`);
  }
  await Promise.all(Array.from({ length: Math.min(concurrency, items.length) }, work));
  if (failures.length > 0) throw failures[0];
  return results;
}
