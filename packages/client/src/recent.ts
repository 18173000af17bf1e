/** Sets a key as the most recent, and lets the least recent go once there are more than `most`. */
export function setRecent<Value>(map: Map<string, Value>, key: string, value: Value, most: number): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value as string);
}
