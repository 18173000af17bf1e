import type { ModelRequest, ModelSettings } from "@x/core";
import { rejectionIn } from "./explain-failure.js";

/** A request, with the choices of how to send it that a server may refuse. */
export interface WireRequest extends ModelRequest {
  /** Sends `maxTokens` as `max_completion_tokens`. */
  readonly renameLimit?: boolean;
  readonly noStrictSchema?: boolean;
  readonly noCacheMark?: boolean;
  /** Stop texts that the server would not take. The answer is cut at them here. */
  readonly stopHere?: readonly string[];
}

interface Remedy {
  /** Whether the words of a rejection call for this remedy. */
  fits(words: string): boolean;
  /** The changed request, or nothing where this one has no such setting. */
  apply(request: WireRequest): WireRequest | undefined;
  /** What the refusal may depend on. It is remembered for the requests that agree in this. */
  scope?(request: ModelRequest): unknown;
  readonly warning: string;
}

// A value that is merely out of range is the prompt's mistake, and is not matched.
const notTaken =
  /unsupported|not support|deprecated|may only be|only 1 is|cannot both|not (permitted|allowed|enabled|available)|may not be|unrecognized|unknown (name|param|field|arg)|when thinking/i;
const refuses = (name: RegExp) => (words: string) => name.test(words) && notTaken.test(words);

const without = (name: keyof ModelSettings) => (request: WireRequest) =>
  request.settings?.[name] === undefined
    ? undefined
    : { ...request, settings: { ...request.settings, [name]: undefined } };

/** Models take other settings while they think, and may not think while they have tools. */
const thinking = ({ settings, tools }: ModelRequest) => [
  settings?.reasoningEffort,
  settings?.extraBody,
  !tools?.length,
];

const remedies: readonly Remedy[] = [
  {
    fits: refuses(/max_tokens.*max_completion_tokens/s),
    apply: (request) => (request.settings?.maxTokens === undefined ? undefined : { ...request, renameLimit: true }),
    warning: 'refuses "max_tokens", so the limit is sent as "max_completion_tokens"',
  },
  {
    fits: refuses(/\btop_?p\b/i),
    apply: without("topP"),
    scope: (request) => [thinking(request), request.settings?.temperature === undefined, request.settings?.topP],
    warning: 'refuses "topP", so it is left out',
  },
  {
    fits: refuses(/\btemperature\b/i),
    apply: without("temperature"),
    scope: thinking,
    warning: 'refuses "temperature", so it is left out, and answers may vary',
  },
  {
    fits: refuses(/\bstop(_?sequences)?\b/i),
    apply(request) {
      const changed = without("stop")(request);
      return changed && { ...changed, stopHere: request.settings?.stop };
    },
    warning: 'refuses "stop", so answers are cut at the stop text after they arrive',
  },
  { fits: refuses(/\bseed\b/), apply: without("seed"), warning: 'refuses "seed", so it is left out' },
  {
    fits: refuses(/tools.*reasoning_effort/is),
    apply: (request) =>
      request.tools?.length ? { ...request, settings: { ...request.settings, reasoningEffort: "none" } } : undefined,
    warning: 'takes tools only without reasoning, so requests with tools have the reasoning effort "none"',
  },
  {
    fits: refuses(/effort|thinking/i),
    apply: without("reasoningEffort"),
    scope: (request) => [thinking(request), !request.outputSchema],
    warning: 'refuses this "reasoningEffort", so it is left out',
  },
  {
    fits: (words) => /\bstrict\b|invalid schema|invalid_json_schema/i.test(words),
    apply: (request) => request.outputSchema && { ...request, noStrictSchema: true },
    scope: (request) => request.outputSchema,
    warning: "refuses strict mode for this output schema, so the schema is sent without it",
  },
  {
    fits: refuses(/cache_control/),
    apply: (request) => ({ ...request, noCacheMark: true }),
    warning: 'refuses "cache_control", so no prefix is marked for its cache',
  },
];

const mostRemembered = 1000;

/**
 * Makes a function that sends a request to one model, and sends it again without each setting that the model refuses.
 * A refusal is remembered and reported once the changed request has been accepted, which shows that it was the cause.
 */
export function avoidRefusals() {
  const remembered = new Map(remedies.map((remedy) => [remedy, new Set<string>()]));

  return async <T>(asked: ModelRequest, send: (request: WireRequest) => Promise<T>, warn: (what: string) => void) => {
    const scopeOf = (remedy: Remedy) => JSON.stringify(remedy.scope?.(asked) ?? null);
    const applied = new Set<Remedy>();
    let request: WireRequest = asked;
    const tryRemedy = (remedy: Remedy) => {
      const changed = applied.has(remedy) ? undefined : remedy.apply(request);
      if (changed) applied.add(remedy);
      request = changed ?? request;
      return changed !== undefined;
    };
    for (const [remedy, scopes] of remembered) if (scopes.size > 0 && scopes.has(scopeOf(remedy))) tryRemedy(remedy);

    for (;;) {
      try {
        const result = await send(request);
        for (const remedy of applied) {
          const scopes = remembered.get(remedy);
          if (scopes?.size === mostRemembered) scopes.clear();
          scopes?.add(scopeOf(remedy));
          warn(remedy.warning);
        }
        return result;
      } catch (error) {
        const words = rejectionIn(error);
        if (!words || !remedies.some((remedy) => remedy.fits(words) && tryRemedy(remedy))) throw error;
      }
    }
  };
}
