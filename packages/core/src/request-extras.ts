import { WhetstoneError } from "./error.js";
import type { ModelSettings } from "./ports/model.js";

export const reasoningEfforts = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

// These patterns read names as `wordsIn` writes them.
const credential = /(^|-)(auth|authentication|authorization|secret|password|cookie|credentials?|jwt)(-|$)|apikey/;
const credentialInHeader = /(^|-)(key|token|signature|sig)(-|$)/;
const credentialInBody = /(^|-)(api|access|private|auth|bearer|session|ad|hf)-(key|token)(-|$)/;
const address = /(^|-)(host|url|uri|endpoint|proxy|forwarded|upstream|headers)(-|$)|api-base/;
/** Headers that choose a gateway's destination, or the account that pays. */
const routing = /(^|-)(target|config|provider|organization|project|override|fallbacks)(-|$)/;
const framing = /^(content-(length|type|encoding)|(transfer|accept)-encoding|connection|keep-alive|upgrade|expect)$/;

/** Fields that make a request what it is. Reports, budgets and streams would be wrong if they could be replaced. */
const ownFields = /^(model|messages|system|prompt|stream|stream_options|n|max_(completion_)?tokens|maxOutputTokens)$/;
const otherModels = /^(models|fallbacks|mcp-servers|user-config)$/;

/** Writes `apiKey`, `api_key` and `Api-Key` all as `api-key`. */
const wordsIn = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .replace(/[^A-Za-z\d]+/g, "-")
    .toLowerCase();

/** Whether a name is that of a credential. In a body, "key" and "token" alone have too many other meanings. */
export function isCredential(name: string, place: "header" | "query" | "body"): boolean {
  const words = wordsIn(name);
  return credential.test(words) || (place === "body" ? credentialInBody : credentialInHeader).test(words);
}

function headerFault(name: string, value: unknown): string | undefined {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) return "A header's name may hold only letters, digits and hyphens";
  if (typeof value !== "string" || /[^\t -~]/.test(value)) return "A header's value must be one line of ASCII text";
  return framing.test(name.toLowerCase()) ? "Whetstone sets this header itself" : undefined;
}

function fieldFault(name: string): string | undefined {
  return ownFields.test(name) ? "Whetstone sets this field itself, from the model's name and the prompt" : undefined;
}

const notInPrompt = (what: string, flag: string) =>
  `A prompt is stored and shared, so it cannot hold ${what}. Give this with ${flag}, or to createWhetstone`;
const isUrl = (value: unknown) => typeof value === "string" && /\b(https?|wss?):\/\//i.test(value);
const isKey = (value: unknown) => typeof value === "string" && /^(Bearer |Basic |sk-|AIza)\S{16}/.test(value);

/** Why a prompt may not have this header. Whoever can edit a prompt must not gain control of the key that runs it. */
export function storedHeaderFault(name: string, value: unknown): string | undefined {
  const words = wordsIn(name);
  if (isCredential(name, "header") || isKey(value)) return notInPrompt("a credential", "--header");
  const redirects = address.test(words) || routing.test(words) || (isUrl(value) && !words.endsWith("referer"));
  return redirects ? notInPrompt("a header that says where a request goes", "--header") : headerFault(name, value);
}

/** Why a prompt may not have this field in its `extraBody`. */
export function storedFieldFault(name: string, value: unknown): string | undefined {
  return fieldFault(name) ?? unsafePart(name, value);
}

function unsafePart(name: string, value: unknown): string | undefined {
  // The names in a schema are those of the user's own data.
  if (/schema$|^guided_json$/i.test(name)) return undefined;
  const words = wordsIn(name);
  if (isCredential(name, "body") || isKey(value)) return notInPrompt("a credential", "--extra-body");
  if (address.test(words) || otherModels.test(words) || isUrl(value)) {
    return notInPrompt("a field that says where a request goes", "--extra-body");
  }
  if (typeof value !== "object" || value === null) return undefined;
  return Object.entries(value)
    .map(([key, part]) => unsafePart(key, part))
    .find(Boolean);
}

/** Throws for headers or body fields that cannot be sent. A model's options are trusted with more than a request is. */
export function checkExtras({ reasoningEffort, headers, extraBody }: ModelSettings, of: "options" | "request"): void {
  const refuse = (field: string, problem: string) =>
    new WhetstoneError("INVALID_ARGUMENT", `${problem}.`, {
      place: { field: of === "request" ? `settings.${field}` : field },
    });
  if (reasoningEffort !== undefined && !reasoningEfforts.includes(reasoningEffort)) {
    throw refuse("reasoningEffort", `It must be one of ${reasoningEfforts.join(", ")}`);
  }
  const checks = [
    ["headers", headers, of === "request" ? storedHeaderFault : headerFault],
    ["extraBody", extraBody, of === "request" ? storedFieldFault : fieldFault],
  ] as const;
  for (const [field, entries = {}, faultOf] of checks) {
    if (typeof entries !== "object" || !entries || Array.isArray(entries)) throw refuse(field, "It must be an object");
    for (const [name, value] of Object.entries(entries)) {
      const fault = faultOf(name, value);
      // A malformed name may be a whole header, with its key.
      if (fault) throw refuse(/^[\w-]+$/.test(name) ? `${field}.${name}` : field, fault);
    }
  }
}
