import { isWhetstoneError } from "@x/core";
import { createCollector } from "@x/feedback";
import type { LangfuseContext } from "../context.js";
import { expanded, formOf } from "../prompts/serve.js";
import type { LangfuseSpan } from "../types.js";
import { addCounts } from "./counts.js";
import { join } from "./join.js";
import { type Arrival, executionId, requireRoom } from "./trace.js";
import { parsed, variablesReader } from "./variables.js";

export async function addSpans(context: LangfuseContext, spans: readonly LangfuseSpan[]): Promise<string[]> {
  // In memory: it checks and redacts a record, which must happen before that waits in the store.
  const checker = createCollector({ currentRedact: context.currentRedact });
  const links = new Map<string, ReturnType<typeof linkTo>>();
  const arrivals: Arrival[] = [];
  const refused: string[] = [];
  for (const { traceId, spanId, isRoot, user, generation } of spans) {
    arrivals.push({ traceId, span: { spanId, isRoot, user } });
    if (!generation) continue;
    const { name, version, startedAt, endedAt, input, output, ...measures } = generation;
    const key = `${version} ${name}`;
    const link = links.get(key) ?? linkTo(context, name, version);
    links.set(key, link);
    try {
      const { id, readInput } = await link;
      const { checksum: _, ...execution } = await checker.addExecution({
        ...measures,
        id: executionId(traceId, spanId),
        name,
        version: id,
        user,
        at: Math.floor(startedAt),
        latencyMs: Math.max(0, endedAt - startedAt),
        input: input === undefined ? undefined : readInput(input),
        output: output === undefined ? undefined : answerIn(output),
      });
      requireRoom(execution);
      arrivals.push({ traceId, generation: { execution, endedAt } });
    } catch (error) {
      if (!isWhetstoneError(error, "NOT_FOUND", "INVALID_ARGUMENT", "LIMIT_EXCEEDED")) throw error;
      // Without the hint, which names prompts to a key that may not read them.
      refused.push(`Span ${spanId}: ${error.place?.field ? `${error.place.field}: ` : ""}${error.problem}`);
    }
  }
  await join(context, arrivals);
  const otherSpans = spans.filter(({ generation }) => !generation).length;
  await addCounts(context, { otherSpans, refusedGenerations: refused.length });
  return refused;
}

async function linkTo(context: LangfuseContext, name: string, number: number) {
  const version = await context.registry.get({ name, number });
  const template = await formOf(context, version)
    .then(({ template, expands }) => (expands ? expanded(context, name, template) : template))
    .catch((error) => {
      // It cannot be served now, so its input is kept as it came.
      if (isWhetstoneError(error, "INVALID_PROMPT", "LIMIT_EXCEEDED")) return undefined;
      throw error;
    });
  return { id: version.id, readInput: variablesReader(template) };
}

/** The wrappers of model SDKs send the answer as a message. */
function answerIn(output: string): string {
  const { role, content } = Object(parsed(output));
  return role === "assistant" && typeof content === "string" ? content : output;
}
