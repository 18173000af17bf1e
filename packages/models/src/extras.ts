import { type CallOptions, checkExtras, hashOf, isCredential, type Model, type ModelRequest } from "@x/core";
import { warnOnce } from "./ai-sdk/warnings.js";
import type { ModelOptions } from "./options.js";

type Fields = Readonly<Record<string, unknown>>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** `under` with the fields of `over`. Where both have an object, the two are merged. */
export function mergeFields(under: Fields, over: Fields): Fields {
  const merged = Object.entries(over).map(([name, value]) => {
    const old = under[name];
    return [name, isFields(old) && isFields(value) ? mergeFields(old, value) : value];
  });
  return { ...under, ...Object.fromEntries(merged) };
}

/** The texts in a body's fields whose names show them to be credentials. */
export function credentialsIn(fields: unknown, secret = false): string[] {
  if (typeof fields === "string") return secret ? [fields] : [];
  if (typeof fields !== "object" || fields === null) return [];
  return Object.entries(fields).flatMap(([name, value]) => credentialsIn(value, secret || isCredential(name, "body")));
}

/**
 * The endpoint of a model whose answers also depend on `details`, such as the query of its URL. They may be secret, so
 * only their hash is added, and the endpoint stays as it is where there are none.
 */
export function endpointWith(endpoint: string | undefined, details: readonly unknown[]): string | undefined {
  return details.length > 0 ? `${endpoint ?? ""}#${hashOf(details).slice(0, 12)}` : endpoint;
}

/** What of the options can change an answer. Credentials cannot, so a new key keeps the cached answers. */
function answerChanging({ reasoningEffort, headers = {}, extraBody = {} }: ModelOptions): unknown[] {
  const names = Object.keys(headers).filter((name) => !isCredential(name, "header"));
  const body = JSON.stringify(extraBody, (name, value) => (isCredential(name, "body") ? undefined : value));
  const parts = [
    ...names.map((name) => `${name.toLowerCase()}: ${headers[name]}`).sort(),
    reasoningEffort && { reasoningEffort },
    body !== "{}" && { extraBody: JSON.parse(body) },
  ];
  return parts.filter(Boolean);
}

/** Gives the requests of `model` the options' reasoning effort and body fields, where they set none themselves. */
export function withExtras(model: Model, options: ModelOptions): Model {
  const tell = warnOnce();
  function completed(request: ModelRequest, call: CallOptions = {}): ModelRequest {
    const { settings = {} } = request;
    checkExtras(settings, "request");
    if (!options.reasoningEffort && !options.extraBody) return request;
    const { reasoningEffort = options.reasoningEffort } = settings;
    if (options.reasoningEffort && reasoningEffort !== options.reasoningEffort) {
      const warning = `A prompt sets the reasoning effort "${reasoningEffort}", which is used in place of "${options.reasoningEffort}".`;
      tell(call, warning);
    }
    const extraBody = options.extraBody ? mergeFields(options.extraBody, settings.extraBody ?? {}) : settings.extraBody;
    return { ...request, settings: { ...settings, reasoningEffort, extraBody } };
  }

  const { stream } = model;
  return {
    ...model,
    endpoint: endpointWith(model.endpoint, answerChanging(options)),
    generate: async (request, call) => model.generate(completed(request, call), call),
    stream:
      stream &&
      async function* (request, call) {
        yield* stream(completed(request, call), call);
      },
  };
}
