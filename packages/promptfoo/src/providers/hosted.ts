import { asText, definePrompt, type Model, WhetstoneError } from "@x/core";
import { jsonOf } from "@x/formats";
import { resolveModel } from "@x/models";
import { fromParameters } from "@x/versioning";
import { type Context, checkAddress, type Provider, requireTrust } from "../context.js";

/** Services that speak OpenAI's protocol: the address of each, and the variables that may hold its key. */
const services: Readonly<Record<string, readonly [url: string, ...keys: string[]]>> = {
  cerebras: ["https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"],
  deepseek: ["https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"],
  fireworks: ["https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY"],
  google: ["https://generativelanguage.googleapis.com/v1beta/openai", "GOOGLE_API_KEY", "GEMINI_API_KEY"],
  groq: ["https://api.groq.com/openai/v1", "GROQ_API_KEY"],
  litellm: ["http://localhost:4000"],
  mistral: ["https://api.mistral.ai/v1", "MISTRAL_API_KEY"],
  ollama: ["http://localhost:11434/v1"],
  openrouter: ["https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"],
  perplexity: ["https://api.perplexity.ai", "PERPLEXITY_API_KEY"],
  togetherai: ["https://api.together.xyz/v1", "TOGETHER_API_KEY"],
  xai: ["https://api.x.ai/v1", "XAI_API_KEY"],
};

export const hostedPrefixes = ["openai", "anthropic", ...Object.keys(services)];

const parameters =
  "temperature top_p topP seed stop stopSequences stop_sequences max_tokens maxTokens max_completion_tokens maxOutputTokens max_output_tokens reasoning_effort frequency_penalty presence_penalty top_k tool_choice thinking tools response_format".split(
    " ",
  );
const connection = ["model", "apiKey", "apiKeyEnvar", "apiBaseUrl", "apiHost", "headers", "passthrough"];

type Config = Record<string, unknown>;

/** The model that an id such as `openai:chat:gpt-4o` names. `undefined` where it names none that can be reached. */
export async function hostedModel(id: string, config: Config, context: Context): Promise<Model | undefined> {
  const [, prefix = "", named] = /^(\w+)(?::(?:chat|messages|responses|completion))?(?::(.+))?$/.exec(id) ?? [];
  const name = named ?? config.model;
  const isAgent = /^(assistant|image|embeddings?|realtime|codex|agents?|chatkit|claude-agent|claude-code|live)\b/.test(
    String(name),
  );
  if (!hostedPrefixes.includes(prefix) || typeof name !== "string" || isAgent) return undefined;

  const { env } = context;
  const spec = `${prefix === "anthropic" ? prefix : "openai"}:${name}`;
  const [usualUrl, ...keys] = services[prefix] ?? [];
  const ownUrl = config.apiBaseUrl ?? (config.apiHost && `https://${config.apiHost}/v1`);
  if (ownUrl) checkAddress(context, String(ownUrl));
  const ownKey = config.apiKeyEnvar
    ? requireTrust(context, "read environment variables") && env[String(config.apiKeyEnvar)]
    : config.apiKey;
  const apiKey = ownKey ? String(ownKey) : usualUrl && (keys.map((key) => env[key]).find(Boolean) ?? "");
  if (apiKey === "" && keys.length > 0 && !ownUrl) {
    throw new WhetstoneError("KEY_REFUSED", `The provider ${id} needs a key.`, {
      hint: `Set ${keys[0]}, or name another model with --model.`,
    });
  }
  const ollama = prefix === "ollama" && env.OLLAMA_BASE_URL && `${env.OLLAMA_BASE_URL.replace(/\/+$/, "")}/v1`;
  const baseUrl = ownUrl || ollama || usualUrl;
  const usual = context.optionsFor?.(spec) ?? { env };
  // The headers and the key that were given for one server must not travel to another.
  const base = baseUrl ? { prices: usual.prices, env: usual.env, baseUrl: String(baseUrl) } : usual;
  return resolveModel(spec, {
    ...base,
    ...(apiKey !== undefined && { apiKey }),
    ...(Boolean(config.headers) && { headers: Object(config.headers) }),
  });
}

export function modelProvider(label: string, model: Model, given: Config, warn: Context["warn"]): Provider {
  const config = {
    ...given,
    ...Object(given.generationConfig),
    ...(given.num_predict !== undefined && { max_tokens: given.num_predict }),
  };
  const others = Object.keys(config).filter(
    (key) => ![...parameters, ...connection, "generationConfig", "num_predict"].includes(key),
  );
  if (others.length > 0)
    warn(`Passed over ${others.map((key) => JSON.stringify(key)).join(", ")} in the config of the provider ${label}.`);
  const chosen = Object.entries(config).filter(([key]) => parameters.includes(key));
  const fields = fromParameters(
    { temperature: 0, ...Object.fromEntries(chosen), ...Object(config.passthrough) },
    "config",
  );
  const { settings, tools, outputSchema } = definePrompt({ template: label, ...fields });
  const isData = Object(config.response_format).type === "json_schema";
  return {
    label,
    model,
    async answer({ messages }, managed, signal) {
      const { text, toolCalls = [] } = await managed.generate({ messages, settings, tools, outputSchema }, { signal });
      // promptfoo gives assertions the calls of tools in place of a text, and JSON that a schema asked for as data.
      const calls = toolCalls.map(({ id, name, arguments: given }) => ({
        id,
        type: "function",
        function: { name, arguments: asText(given) },
      }));
      return calls.length > 0
        ? { output: asText(calls), value: calls }
        : { output: text, value: isData ? jsonOf(text) : undefined };
    },
  };
}
