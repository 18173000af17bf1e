export interface Named {
  readonly id: string;
  readonly endpoint?: string;
}

/** A model as errors name it: with its server, where it has one. */
export function nameOf({ id, endpoint }: Named): string {
  return endpoint ? `${id} at ${endpoint}` : id;
}
