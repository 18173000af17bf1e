import type { LangfuseSpan } from "@x/integration";
import { key } from "../schemas/common.js";
import { jsonIn, readAiSdk } from "./ai-sdk.js";
import type { Span } from "./otlp.js";

const own = "langfuse.observation";
/** 2, as each encoding has it. */
const failed = new Set<unknown>([2, "2", "STATUS_CODE_ERROR"]);

/** Reads Langfuse's attributes, and where those are absent OpenTelemetry's own for models. */
export function readSpan(span: Span): LangfuseSpan {
  const attributes = new Map(
    span.attributes?.map(({ key, value }) => {
      const given = value?.stringValue ?? value?.boolValue ?? value?.intValue ?? value?.doubleValue;
      return [key, given == null ? undefined : String(given)];
    }),
  );
  const get = (...keys: string[]) => keys.map((key) => attributes.get(key)).find((value) => value !== undefined);
  const common = {
    traceId: span.traceId.toLowerCase(),
    spanId: span.spanId.toLowerCase(),
    isRoot:
      /^0*$/.test(span.parentSpanId ?? "") ||
      ["as_root", "is_app_root"].some((flag) => get(`langfuse.internal.${flag}`) === "true"),
    user: key.safeParse(get("langfuse.user.id", "user.id")).data,
  };
  const aiSdk = readAiSdk(get);
  const name = get(`${own}.prompt.name`) ?? aiSdk.name;
  const model = get(`${own}.model.name`, "gen_ai.response.model", "gen_ai.request.model");
  // A prompt that is propagated is named on every span of its scope.
  const type = get(`${own}.type`) ?? (model && !aiSdk.isWrapper && "generation");
  if (name === undefined || (type !== "generation" && type !== "embedding")) return common;

  const [usage, cost] = [numbersIn(get(`${own}.usage_details`)), numbersIn(get(`${own}.cost_details`))];
  const tokens = (...counts: (string | number | undefined)[]) => {
    const count = Number(counts.find((each) => each !== undefined));
    return Number.isSafeInteger(count) && count >= 0 ? count : undefined;
  };
  /** Langfuse's counts do not overlap: `input` leaves out `input_cached_tokens`, and `output` the reasoning. */
  const whole = (kind: string) =>
    usage[kind] === undefined
      ? undefined
      : Object.entries(usage).reduce((sum, [key, count]) => {
          const isPart = key.split("_").includes(kind) || (kind === "input" && key.startsWith("cache_"));
          return isPart ? sum + count : sum;
        }, 0);
  const hasFailed = get(`${own}.level`) === "ERROR" || failed.has(span.status?.code);
  const startedAt = millisecondsOf(span.startTimeUnixNano);
  return {
    ...common,
    generation: {
      name,
      version: Number(/^\d{1,9}$/.exec(get(`${own}.prompt.version`) ?? aiSdk.version ?? "")?.[0] ?? 0),
      startedAt,
      endedAt: millisecondsOf(span.endTimeUnixNano) || startedAt,
      model,
      input: get(`${own}.input`, "gen_ai.prompt", "input.value") ?? aiSdk.input,
      output: get(`${own}.output`, "gen_ai.completion", "output.value") ?? aiSdk.output,
      error: hasFailed ? get(`${own}.status_message`) || span.status?.message || "It failed." : undefined,
      inputTokens: tokens(usage.prompt_tokens, usage.input_tokens, whole("input"), get("gen_ai.usage.input_tokens")),
      outputTokens: tokens(
        usage.completion_tokens,
        usage.output_tokens,
        whole("output"),
        get("gen_ai.usage.output_tokens"),
      ),
      cost: cost.total ?? (Object.keys(cost).length > 0 ? Object.values(cost).reduce((a, b) => a + b) : undefined),
    },
  };
}

/** To the microsecond, which a number of nanoseconds since 1970 is too long for. */
function millisecondsOf(nanoseconds: string | number | null | undefined): number {
  return Number(BigInt(typeof nanoseconds === "number" ? Math.round(nanoseconds) : (nanoseconds ?? 0)) / 1000n) / 1000;
}

/** What is not a JSON object of numbers says nothing, and the measure stays unknown. */
function numbersIn(text?: string): Record<string, number> {
  const fields = Object.entries(Object(jsonIn(text)));
  return Object.fromEntries(fields.filter((field): field is [string, number] => typeof field[1] === "number"));
}
