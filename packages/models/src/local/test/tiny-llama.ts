import { seededRandom } from "@x/core";

/** A Llama with random weights. Its inner width is no multiple of the quantiser's block, on purpose. */
export const tinyConfig = {
  model_type: "llama",
  hidden_size: 64,
  intermediate_size: 80,
  num_hidden_layers: 2,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  vocab_size: 258,
  max_position_embeddings: 512,
  rms_norm_eps: 1e-5,
  rope_theta: 500,
  tie_word_embeddings: false,
  eos_token_id: 257,
};

export type Weights = Record<string, { shape: number[]; values: Float32Array }>;
type Dtype = "F32" | "BF16" | "F16";

/** Every value is a multiple of 1/256 with at most eight significant bits, so each dtype holds it exactly. */
export function tinyWeights(seed = 1): Weights {
  const random = seededRandom(seed);
  const weights: Weights = {};
  const add = (name: string, ...shape: number[]) => {
    const draw =
      shape.length === 1 ? () => 0.5 + Math.round(random() * 64) / 64 : () => Math.round((random() - 0.5) * 128) / 256;
    weights[`${name}.weight`] = { shape, values: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, draw) };
  };
  add("model.embed_tokens", 258, 64);
  add("model.norm", 64);
  add("lm_head", 258, 64);
  for (const layer of ["model.layers.0", "model.layers.1"]) {
    for (const name of ["input_layernorm", "post_attention_layernorm"]) add(`${layer}.${name}`, 64);
    for (const name of ["q_proj", "o_proj"]) add(`${layer}.self_attn.${name}`, 64, 64);
    for (const name of ["k_proj", "v_proj"]) add(`${layer}.self_attn.${name}`, 32, 64);
    for (const name of ["gate_proj", "up_proj"]) add(`${layer}.mlp.${name}`, 80, 64);
    add(`${layer}.mlp.down_proj`, 64, 80);
  }
  return weights;
}

export function safetensors(weights: Weights, dtype: Dtype = "F32"): Buffer {
  const half = (word: number) =>
    word << 1 === 0 ? 0 : ((word >>> 16) & 0x8000) | ((((word >>> 23) & 255) - 112) << 10) | ((word >>> 13) & 1023);
  const header: Record<string, unknown> = { __metadata__: { format: "pt" } };
  let offset = 0;
  const tensors = Object.entries(weights).map(([name, { shape, values }]) => {
    const words = new Uint32Array(values.buffer);
    const stored = dtype === "F32" ? words : Uint16Array.from(words, dtype === "F16" ? half : (word) => word >>> 16);
    header[name] = { dtype, shape, data_offsets: [offset, offset + stored.byteLength] };
    offset += stored.byteLength;
    return new Uint8Array(stored.buffer);
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer), json, ...tensors]);
}

/** The model's files. Its tokens are the 256 bytes, then `<|start|>` and `<|end|>`. */
export function tinyFiles(config: object = {}, dtype?: Dtype): Record<string, string | Uint8Array> {
  let spare = 256;
  const printable = (byte: number) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const bytes = Array.from({ length: 256 }, (_, byte) => [String.fromCharCode(printable(byte) ? byte : spare++), byte]);
  const byteLevel = { type: "ByteLevel", add_prefix_space: false };
  return {
    "config.json": JSON.stringify({ ...tinyConfig, ...config }),
    "model.safetensors": safetensors(tinyWeights(), dtype),
    "tokenizer.json": JSON.stringify({
      added_tokens: ["<|start|>", "<|end|>"].map((content, at) => ({ id: 256 + at, content, special: true })),
      normalizer: null,
      pre_tokenizer: byteLevel,
      post_processor: null,
      decoder: byteLevel,
      model: { type: "BPE", vocab: Object.fromEntries(bytes), merges: [] },
    }),
    "tokenizer_config.json": JSON.stringify({
      eos_token: { content: "<|end|>" },
      chat_template: "{% for m in messages %}<|start|>{{ m.content }}{{ eos_token }}{% endfor %}<|start|>",
    }),
  };
}
