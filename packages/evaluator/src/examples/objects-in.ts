/**
 * Every JSON object in a reply, at any depth. Models wrap theirs in fences, lists and talk, or run out of tokens in
 * the middle of one, and the whole ones are still good.
 */
export function objectsIn(reply: string): Record<string, unknown>[] {
  const objects: Record<string, unknown>[] = [];
  const open: number[] = [];
  for (const { 0: token, index } of reply.matchAll(/"(?:[^"\\\n]|\\.)*"|[{}]/g)) {
    if (token === "{") open.push(index);
    const start = token === "}" ? open.pop() : undefined;
    if (start === undefined) continue;
    try {
      objects.push(JSON.parse(reply.slice(start, index + 1)));
    } catch {
      // Braces around something else. The caller counts what the reply yielded.
    }
  }
  return objects;
}
