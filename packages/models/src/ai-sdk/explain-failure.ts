import { type ErrorCode, messageOf, type PromptFailure, WhetstoneError } from "@x/core";
import { markTransient } from "../manage/transient.js";
import { nameOf } from "../name-of.js";
import type { Connection } from "./connection.js";
import { promptFailureOf, readServerError } from "./server-error.js";

/** The fields of the AI SDK's `APICallError` and of Node's network errors, read by shape as versions differ. */
interface Failure {
  readonly name?: string;
  readonly message?: string;
  readonly code?: unknown;
  readonly cause?: unknown;
  readonly statusCode?: number;
  readonly isRetryable?: boolean;
  readonly responseBody?: string;
  readonly responseHeaders?: Record<string, string>;
}

/** The server began an answer and did not finish it. */
export class BrokenAnswer extends Error {}

const nobodyThere = /^(ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH|EPROTO)$|CERT|^ERR_(SSL|TLS)_|^UNABLE_TO_/;
const interrupted = /^(ECONNRESET|ECONNABORTED|ETIMEDOUT|EPIPE|EAI_AGAIN)$|^(UND_ERR|HPE)_/;
const noCredit = /insufficient_quota|billing_hard_limit|spend_limit|credit balance is too low|API usage limits/i;
/** Some servers answer 400 to a wrong key or model, which is no fault of one request. */
const wrongKey = /API key (not valid|expired)|(invalid|incorrect)[ _]API[ _]key/i;
const wrongModel = /model_not_found|invalid[ _]model|not a valid model|model not exist|unknown[ _]model/i;
const passing = /overloaded|rate_limit|server_error|api_error/;
const longestQuote = 300;

const promptFailures: Partial<Record<PromptFailure, [what: string, hint?: string]>> = {
  "too-long": ["has no room for the request", "Shorten the prompt or its input, or give the model a larger context."],
  filtered: ["filtered the request", "Reword the prompt, or adjust the provider's filter."],
};

const rejections = new WeakMap<object, string>();

/** All that the server said, where `error` is its rejection of a request. It is for matching, and may hold a key. */
export function rejectionIn(error: unknown): string | undefined {
  return rejections.get(Object(error));
}

/**
 * One line on why a call failed; `begun` says that part of the answer had come. The error has no `cause`, as the
 * provider's holds the URL and the whole exchange.
 */
export function explainFailure(thrown: unknown, connection: Connection, begun = false): WhetstoneError {
  const failure: Failure = Object(thrown);
  const { statusCode, responseBody = "", responseHeaders: headers } = failure;
  const fail = (code: ErrorCode, what: string, hint?: string, promptFailure?: PromptFailure) =>
    new WhetstoneError(code, `${nameOf(connection)} ${what}`, { hint, promptFailure });
  const quote = (text: string) => quoted(connection.secrets.hideInError(text));

  const accepted = statusCode !== undefined && statusCode < 300;
  const code = statusCode === undefined || accepted ? networkCode(failure) : undefined;
  if (code) {
    const hint = connection.reachHint ?? "Check that the server is running and that the base URL is right.";
    const error = fail("MODEL_UNREACHABLE", `cannot be reached (${code}).`, hint);
    return markTransient(error, { refused: nobodyThere.test(code), billed: begun || accepted });
  }
  if (failure.name === "AI_LoadAPIKeyError") return fail("KEY_REFUSED", "needs a key.", connection.keyHint);

  // In a stream, the server's error arrives as plain data.
  const body = responseBody || (thrown instanceof Error ? "" : (JSON.stringify(thrown) ?? ""));
  const server = readServerError(body || (failure.message ?? messageOf(thrown)));
  const words = `${server.labels} ${server.message}`;
  const status = statusCode === undefined || accepted ? server.status : statusCode;
  const said = `${status ? ` (HTTP ${status})` : ""}${quote(server.message)}`;
  const [retryAfter, retryAfterMs] = [headers?.["retry-after"], headers?.["retry-after-ms"]];
  const transient = (error: WhetstoneError) =>
    markTransient(error, { status, billed: begun || thrown instanceof BrokenAnswer, retryAfter, retryAfterMs });

  if (status === 402 && (retryAfter ?? retryAfterMs) !== undefined) {
    return transient(fail("MODEL_FAILED", `is limiting spending${said}`, "Run fewer calls at once, or add credit."));
  }
  if (status === 402 || noCredit.test(words)) {
    return fail("MODEL_FAILED", `has no quota left${said}`, "Add credit to the account, or raise its limit.");
  }
  const unsendable = failure.name === "AI_UnsupportedFunctionalityError";
  const cause = unsendable ? "rejected" : promptFailureOf(status, server);
  if (status === 401 || (status === 403 && !cause) || (cause === "rejected" && wrongKey.test(words))) {
    return fail("KEY_REFUSED", `refused access${said}`, connection.keyHint);
  }
  if (status === 404 || (cause === "rejected" && wrongModel.test(words))) {
    const hint = "Check the model's name, and the base URL, which usually ends in /v1.";
    return fail("UNKNOWN_MODEL", `was not found${said}`, hint);
  }
  if (cause) {
    const [what, hint] = promptFailures[cause] ?? ["refused the request"];
    const error = fail("MODEL_FAILED", `${what}${said}`, hint, cause);
    if (cause === "rejected") rejections.set(error, words);
    return error;
  }

  if (status === undefined) {
    const error = fail("MODEL_FAILED", `failed${said}`);
    if (thrown instanceof BrokenAnswer || begun || failure.isRetryable || passing.test(words)) return transient(error);
    return accepted
      ? fail("MODEL_FAILED", `sent a reply that is not a model's answer${said}`, "Check the base URL.")
      : error;
  }
  if (status < 400) {
    const what = `redirects (HTTP ${status}) elsewhere${quote(headers?.location?.split("?")[0] ?? "")}`;
    return fail("MODEL_FAILED", what, "Give the final address as the base URL.");
  }
  if (status === 429) {
    return transient(
      fail("MODEL_FAILED", `is limiting requests${said}`, "Run fewer calls at once, or try again later."),
    );
  }
  if (status !== 408 && status < 500) return fail("MODEL_FAILED", `refused the request${said}`);
  return transient(fail(status === 408 ? "MODEL_TIMEOUT" : "MODEL_FAILED", `failed${said}`, "Try again later."));
}

/** The end of a sentence that quotes `text`. Keys must be hidden before, as the cut could leave half of one. */
function quoted(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (!line) return ".";
  return `: ${line.length > longestQuote ? `${line.slice(0, longestQuote)}...` : line.replace(/(?<![.!?])$/, ".")}`;
}

function networkCode(failure: Failure, depth = 0): string | undefined {
  const { code, cause } = failure;
  if (typeof code === "string" && (nobodyThere.test(code) || interrupted.test(code))) return code;
  return cause && depth < 8 ? networkCode(Object(cause), depth + 1) : undefined;
}
