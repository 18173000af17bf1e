import { type ErrorCode, messageOf, WhetstoneError } from "@x/core";
import { markTransient } from "../manage/with-retries.js";
import { nameOf } from "../name-of.js";
import type { Connection } from "./connection.js";

/** The fields of the AI SDK's `APICallError` and of Node's network errors, read by shape as versions differ. */
interface Failure {
  readonly name?: string;
  readonly message?: string;
  readonly code?: unknown;
  readonly type?: unknown;
  readonly cause?: unknown;
  readonly statusCode?: number;
  readonly isRetryable?: boolean;
  readonly responseBody?: string;
  readonly responseHeaders?: Record<string, string>;
}

const nobodyThere = /^(ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH|EPROTO)$|CERT|^ERR_(SSL|TLS)_|^UNABLE_TO_/;
const interrupted = /^(ECONNRESET|ECONNABORTED|ETIMEDOUT|EPIPE|EAI_AGAIN)$|^(UND_ERR|HPE)_/;
const noCredit = /insufficient_quota|billing_hard_limit|spend_limit|credit balance is too low/i;
const passing = /overloaded|rate_limit|server_error|api_error/;
const longestQuote = 300;

/** One line on why a call failed. It has no `cause`, as the provider's error holds the URL and the whole exchange. */
export function explainFailure(thrown: unknown, connection: Connection): WhetstoneError {
  const failure: Failure = Object(thrown);
  const { statusCode: status, responseBody = "", responseHeaders: headers } = failure;
  const fail = (code: ErrorCode, what: string, hint?: string) =>
    new WhetstoneError(code, `${nameOf(connection)} ${what}`, { hint });
  const quote = (text: string) => {
    // Keys are hidden before the cut, which could otherwise leave half of one.
    const line = connection.secrets
      .hideInError(text)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim();
    if (!line) return ".";
    return `: ${line.length > longestQuote ? `${line.slice(0, longestQuote)}...` : line.replace(/(?<![.!?])$/, ".")}`;
  };

  if (status === undefined || status < 300) {
    const code = networkCode(failure);
    if (code) {
      const hint = "Check that the server is running and that the base URL is right.";
      const error = fail("MODEL_UNREACHABLE", `cannot be reached (${code}).`, hint);
      return markTransient(error, { refused: nobodyThere.test(code) });
    }
    if (failure.name === "AI_LoadAPIKeyError") return fail("KEY_REFUSED", "needs a key.", connection.keyHint);
    if (status !== undefined) {
      const what = `sent a reply that is not a model's answer${quote(wordsOf(responseBody))}`;
      return fail("MODEL_FAILED", what, "Check the base URL.");
    }
    const error = fail("MODEL_FAILED", `failed${quote(failure.message ?? messageOf(thrown))}`);
    return failure.isRetryable || passing.test(`${failure.type} ${failure.code}`) ? markTransient(error) : error;
  }

  const said = `(HTTP ${status})${quote(wordsOf(responseBody) || (failure.message ?? ""))}`;
  if (status === 401 || status === 403) return fail("KEY_REFUSED", `refused access ${said}`, connection.keyHint);
  if (status === 404) {
    const hint = "Check the model's name, and the base URL, which usually ends in /v1.";
    return fail("UNKNOWN_MODEL", `was not found ${said}`, hint);
  }
  if (status < 400) {
    const what = `redirects (HTTP ${status}) elsewhere${quote(headers?.location?.split("?")[0] ?? "")}`;
    return fail("MODEL_FAILED", what, "Give the final address as the base URL.");
  }
  if (status === 402 || noCredit.test(responseBody)) {
    return fail("MODEL_FAILED", `has no quota left ${said}`, "Add credit to the account, or raise its limit.");
  }
  if (status !== 408 && status !== 429 && status < 500) return fail("MODEL_FAILED", `refused the request ${said}`);
  const error =
    status === 429
      ? fail("MODEL_FAILED", `is limiting requests ${said}`, "Run fewer calls at once, or try again later.")
      : fail(status === 408 ? "MODEL_TIMEOUT" : "MODEL_FAILED", `failed ${said}`, "Try again later.");
  return markTransient(error, { retryAfter: headers?.["retry-after"], retryAfterMs: headers?.["retry-after-ms"] });
}

function networkCode(failure: Failure, depth = 0): string | undefined {
  const { code, cause } = failure;
  if (typeof code === "string" && (nobodyThere.test(code) || interrupted.test(code))) return code;
  return cause && depth < 8 ? networkCode(Object(cause), depth + 1) : undefined;
}

/** The message in an error's body, wherever this kind of server puts it. */
function wordsOf(body: string): string {
  try {
    const json = JSON.parse(body);
    const places = [json.error?.message, json.error, json.message, json.detail];
    return places.find((place) => typeof place === "string") ?? JSON.stringify(json);
  } catch {
    return body.trimStart().startsWith("<") ? "a web page" : body;
  }
}
