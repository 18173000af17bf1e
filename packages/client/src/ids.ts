/** 128 random bits. A page that is not served over HTTPS has no `randomUUID`. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Stands in the place of a rollout's id for the executions of a fallback. */
export const ofFallback = "fallback";

/** An execution's id names its rollout, so that any process that has to drop feedback on it can report the gap. */
export function newExecutionId(origin?: string): string {
  return origin === undefined ? newId() : `${newId()}~${origin}`;
}

export function originOf(executionId: string): string | undefined {
  return /^[\da-f]{32}~(.+)$/.exec(executionId)?.[1];
}
