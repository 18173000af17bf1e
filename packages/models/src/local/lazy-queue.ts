import { isWhetstoneError, messageOf, WhetstoneError } from "@x/core";

/**
 * Runs tasks one at a time, in order, on a resource that the first of them loads. A load that failed or was aborted is
 * tried again by the next task. An aborted task rejects at once, even while it waits for its turn.
 */
export function lazyQueue<Resource>(id: string, load: (signal?: AbortSignal) => Promise<Resource>) {
  let resource: Resource | undefined;
  let last: Promise<unknown> = Promise.resolve();

  return <Result>(signal: AbortSignal | undefined, task: (resource: Resource) => Promise<Result>) =>
    new Promise<Result>((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => reject(signal?.reason);
      signal?.addEventListener("abort", abort, { once: true });
      last = last.then(async () => {
        try {
          signal?.throwIfAborted();
          resource ??= await load(signal);
          resolve(await task(resource));
        } catch (cause) {
          if (isWhetstoneError(cause)) reject(cause);
          else reject(new WhetstoneError("MODEL_FAILED", `${id} failed: ${messageOf(cause)}`, { cause }));
        } finally {
          signal?.removeEventListener("abort", abort);
        }
      });
    });
}
