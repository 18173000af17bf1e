import type { PromptFailure } from "@x/core";

/** What a server says in the body of an error. */
export interface ServerError {
  readonly message: string;
  /** The error's code, its type and the parameter that it blames, for matching. */
  readonly labels: string;
  /** The HTTP status that the body gives. A gateway that has already sent 200 has no other place for it. */
  readonly status?: number;
}

/** Reads the body of an error, wherever this kind of server puts its parts. */
export function readServerError(body: string): ServerError {
  let json: Record<string, unknown>;
  try {
    // Gemini wraps its error in a list.
    json = Object([JSON.parse(body)].flat()[0]);
  } catch {
    return { message: body.trimStart().startsWith("<") ? "a web page" : body, labels: "" };
  }
  const { message, code, type, param, metadata } = Object(json.error ?? json);
  // FastAPI lists the faulty fields. Each entry also repeats the input, which must not be taken for the server's words.
  const details = [json.detail ?? message?.detail].flat().filter((each) => typeof each?.msg === "string");
  const listed = details.map(({ loc, msg }) => `${[loc].flat().join(".")}: ${msg}`).join("; ");
  const said = [message, json.error, json.detail, listed].find((place) => place && typeof place === "string");
  // OpenRouter passes on the words of the provider behind it.
  const passedOn = typeof metadata?.raw === "string" ? ` (${readServerError(metadata.raw).message})` : "";
  return {
    message: (said ?? JSON.stringify(json)) + passedOn,
    labels: [code, type, param].filter((label) => typeof label === "string").join(" "),
    status: /^[45]\d\d$/.test(String(code)) ? Number(code) : undefined,
  };
}

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const tooLong = anyOf(
  /context_length_exceeded|maximum context length|exceeds? the context window|tokens exceed the configured limit/, // OpenAI
  /(prompt|input) is too long|exceed context limit/, // Anthropic, Bedrock
  /longer than the (maximum model|model's context) length|context length is only|max_tokens must be at least 1, got -/, // vLLM, SGLang
  /exceed_context_size|exceeds the available context size|larger than the max context size/, // llama.cpp
  /input token count.{0,40} exceeds/, // Gemini
  /maximum prompt length|reduce the length of the messages|exceeds the context length|`max_new_tokens` must be <=/,
);
const filtered = anyOf(
  /content[ _](filter|policy|management policy)|moderation|was flagged/,
  /prohibited_content|data_inspection_failed|content exists risk/,
);

/** How the request itself brought this error about, if it did. */
export function promptFailureOf(
  status: number | undefined,
  { message, labels }: ServerError,
): PromptFailure | undefined {
  const words = `${labels} ${message}`;
  // A request that alone exceeds the tokens allowed in a minute will never pass.
  if (status === 429) return /^Request too large/i.test(message) ? "too-long" : undefined;
  if (status === 413 || tooLong.test(words)) return "too-long";
  if ((status ?? 0) < 500 && filtered.test(words)) return "filtered";
  return status === 400 || status === 422 ? "rejected" : undefined;
}
