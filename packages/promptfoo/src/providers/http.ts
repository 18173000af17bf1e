import { asText, lookUp, messageOf, WhetstoneError } from "@x/core";
import { isObject, unsupported } from "@x/evaluator";
import { jsonOf } from "@x/formats";
import { type Call, functionIn, inlineJavaScript } from "../code/functions.js";
import { type Context, checkAddress, type Provider, requireTrust } from "../context.js";
import { dataTemplate, jsonTemplate, textTemplate } from "../template.js";
import { outputOf } from "./output.js";

const timeoutMs = 300_000;
const refused = ["request", "transformRequest", "sessionParser", "signatureAuth", "auth", "tls", "multipart"];

/** The user's own application, behind one request for each test. */
export async function httpProvider(
  label: string,
  id: string,
  config: Record<string, unknown>,
  context: Context,
): Promise<Provider> {
  const key = refused.find((each) => each in config);
  if (key) throw unsupported(`"${key}" of an HTTP provider`);
  const {
    url = id,
    method = "POST",
    headers = {},
    queryParams = {},
    body,
    responseParser,
    transformResponse = responseParser,
  } = config;
  checkAddress(context, String(url));
  const isJsonText = typeof body === "string" && /^\s*(\[|\{\s*")/.test(body);
  const address = await textTemplate(String(url), context);
  const head = await dataTemplate({ headers, queryParams }, context);
  const content = isJsonText ? await jsonTemplate(body, context) : await dataTemplate(body, context);
  const read = transformResponse === undefined ? undefined : await readerOf(String(transformResponse).trim(), context);

  return {
    label,
    async answer({ text, vars }, _, signal) {
      const values = { ...vars, prompt: text };
      const encoded = Object.entries(values).map(([name, value]) => [name, encodeURIComponent(asText(value ?? ""))]);
      const target = new URL(address.render(Object.fromEntries(encoded)));
      checkAddress(context, target.href);
      const filled = Object(head.render(values));
      for (const [name, value] of Object.entries(filled.queryParams)) target.searchParams.set(name, asText(value));
      const sent =
        body === undefined || /^(GET|HEAD)$/i.test(String(method)) ? undefined : asText(content.render(values));
      const all = new Headers(filled.headers);
      if (sent !== undefined && (isJsonText || typeof body !== "string") && !all.has("content-type"))
        all.set("content-type", "application/json");
      const limit = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]);
      const response = await fetch(target, {
        method: String(method),
        headers: all,
        body: sent,
        redirect: "error",
        signal: limit,
      }).catch((cause) => {
        throw new WhetstoneError(
          "MODEL_UNREACHABLE",
          `${target.origin} gave no answer (${Object(cause.cause).code ?? messageOf(cause)}).`,
          { hint: "Start the application." },
        );
      });
      const reply = await response.text();
      // A test may well expect the application to refuse, so only a fault of the server leaves the row without a score.
      if (response.status >= 500 || response.status === 429)
        throw new WhetstoneError("MODEL_FAILED", `${target.origin} answered with HTTP ${response.status}.`);
      const json = jsonOf(reply);
      const result = read
        ? await read([json, reply, { response: { status: response.status, data: json } }], signal)
        : (json ?? reply);
      return outputOf(
        read && isObject(result) && ("output" in result || "error" in result) ? result : { output: result },
      );
    },
  };
}

/** A plain path such as `json.choices[0].text` is followed here, and so needs no trust. */
async function readerOf(source: string, context: Context): Promise<Call> {
  if (/^(json|text)((\?\.|\.)\w+|(\?\.)?\[\d+\])*$/.test(source)) {
    const path = source.replace(/(\?\.)?\[(\d+)\]/g, ".$2").replaceAll("?.", ".");
    return async ([json, text]) => lookUp({ json, text }, path);
  }
  const { load } = requireTrust(context, "run the code of transformResponse");
  return source.startsWith("file://")
    ? functionIn(source, context.folder, "transform", load)
    : inlineJavaScript(source, ["json", "text", "context"]);
}
