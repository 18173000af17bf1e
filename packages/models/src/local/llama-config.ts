import { WhetstoneError } from "@x/core";
import { z } from "zod";
import { readJson } from "./source.js";

export type LlamaConfig = Awaited<ReturnType<typeof readLlamaConfig>>;

const count = z.int().positive();
const tokenIds = z.union([z.int(), z.array(z.int())]).nullish();
const rope = z.looseObject({ rope_type: z.string().optional(), rope_theta: z.number().positive().optional() });

// The defaults are those of LlamaConfig in transformers, which leaves them out when it saves.
const schema = z.object({
  hidden_size: count,
  intermediate_size: count,
  num_hidden_layers: count,
  num_attention_heads: count,
  num_key_value_heads: count.nullish(),
  head_dim: count.nullish(),
  vocab_size: count,
  max_position_embeddings: count.default(2048),
  rms_norm_eps: z.number().default(1e-6),
  rope_theta: z.number().positive().default(10_000),
  rope_parameters: rope.nullish(),
  tie_word_embeddings: z.boolean().default(false),
  eos_token_id: tokenIds,
});

/** Each of these changes the arithmetic when set, so ignoring one would give fluent nonsense. */
const unsupportedFields = ["rope_scaling", "rope_interleaved", "attention_bias", "mlp_bias", "quantization_config"];

export async function readLlamaConfig(file: string, model: string) {
  const raw = await readJson(file, z.looseObject({}));
  if (raw.model_type !== "llama") throw unsupported(model, `the architecture "${raw.model_type ?? "unnamed"}"`);
  const field = unsupportedFields.find((name) => raw[name]);
  if (field) throw unsupported(model, field);
  if ((raw.hidden_act ?? "silu") !== "silu") throw unsupported(model, `hidden_act "${raw.hidden_act}"`);

  const config = await readJson(file, schema);
  const ropeType = config.rope_parameters?.rope_type ?? "default";
  if (ropeType !== "default") throw unsupported(model, `rope_type "${ropeType}"`);
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  if (headSize % 16 !== 0) throw unsupported(model, `a head_dim of ${headSize} (no multiple of 16)`);
  return {
    width: config.hidden_size,
    innerWidth: config.intermediate_size,
    layers: config.num_hidden_layers,
    heads: config.num_attention_heads,
    kvHeads: config.num_key_value_heads ?? config.num_attention_heads,
    headSize,
    vocabulary: config.vocab_size,
    contextLength: config.max_position_embeddings,
    epsilon: config.rms_norm_eps,
    ropeTheta: config.rope_parameters?.rope_theta ?? config.rope_theta,
    tiedEmbeddings: config.tie_word_embeddings,
    endTokens: [config.eos_token_id ?? []].flat(),
  };
}

export function unsupported(model: string, feature: string): WhetstoneError {
  return new WhetstoneError("UNKNOWN_MODEL", `${model} uses ${feature}, which local models do not support.`, {
    hint: "Choose a plain Llama chat model such as HuggingFaceTB/SmolLM2-135M-Instruct, or run this one in a server such as Ollama and name it openai:NAME.",
  });
}
