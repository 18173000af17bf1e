import { type ApiFailure, type ErrorCode, WhetstoneError } from "@x/core";

/** An answer that is no success. */
export class RequestError extends WhetstoneError {
  readonly status: number;
  /** How long the server asked to be left alone. */
  readonly retryAfterMs?: number;

  constructor(code: ErrorCode, problem: string, response: Response, details: Pick<WhetstoneError, "place" | "hint">) {
    super(code, problem, details);
    this.status = response.status;
    const seconds = response.headers.get("retry-after") ?? "";
    if (/^\d+$/.test(seconds)) this.retryAfterMs = Number(seconds) * 1000;
  }
}

/** The server's own error, or `SERVER_UNREACHABLE` where something else answered, such as a proxy. */
export function errorOf(response: Response, body: unknown): RequestError {
  const { code, message, place, hint } = (body as Partial<ApiFailure> | undefined)?.error ?? {};
  if (typeof code === "string" && typeof message === "string") {
    return new RequestError(code, message, response, { place, hint });
  }
  const redirects = response.type === "opaqueredirect" || (response.status >= 300 && response.status < 400);
  const problem = redirects
    ? "The answer is a redirect, which is not followed."
    : `The answer, with status ${response.status}, is not that of a Whetstone server.`;
  return new RequestError("SERVER_UNREACHABLE", problem, response, { hint: 'Check the "url".' });
}
