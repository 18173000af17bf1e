import type { LlamaConfig } from "./llama-config.js";
import type { OnnxWriter } from "./onnx-writer.js";
import type { ReadTensor } from "./safetensors.js";

const blockSize = 64;

/**
 * Writes Llama's forward pass over some new `tokens`, given the keys and values of the earlier ones in `past0`,
 * `past1` and so on (two for each layer). It puts out the last token's `logits`, and in `rows` the keys and values of
 * the new tokens alone: the Node binding copies every output, and copying the whole cache would double a step's time.
 */
export async function writeLlamaGraph(graph: OnnxWriter, config: LlamaConfig, read: ReadTensor): Promise<void> {
  const { width, innerWidth, heads, kvHeads, headSize, vocabulary } = config;
  const { node } = graph;
  const floats = async (name: string, shape: number[]) => graph.constant("float32", shape, await read(name, shape));
  const index = (value: number) => graph.constant("int64", [1], BigInt64Array.of(BigInt(value)));

  async function normalise(input: string, name: string): Promise<string> {
    const attributes = { epsilon: { float: config.epsilon }, axis: -1, stash_type: 1 };
    return node("SimplifiedLayerNormalization", [input, await floats(`${name}.weight`, [width])], attributes);
  }

  async function project(input: string, name: string, from: number, to: number): Promise<string> {
    const { levels, scales, blocks } = quantise(await read(`${name}.weight`, [to, from]), to, from);
    const weights = await graph.constant("uint8", [to, blocks, blockSize], levels);
    const steps = await graph.constant("float32", [to * blocks], scales);
    // Accuracy level 4 rounds the input to 8 bits too, which lets the product run on integer instructions.
    const attributes = { K: from, N: to, bits: 8, block_size: blockSize, accuracy_level: 4 };
    return node("com.microsoft:MatMulNBits", [input, weights, steps], attributes);
  }

  const tokens = graph.input("tokens", "int64", [1, "count"]);
  const span = [graph.input("start", "int64", [1]), graph.input("end", "int64", [1]), await index(2)];
  const lengths = [graph.input("lastPosition", "int32", [1]), graph.input("length", "int32", [])];
  const tableShape = [config.contextLength, headSize / 2];
  const cosines = await graph.constant("float32", tableShape, rotations(config, Math.cos));
  const sines = await graph.constant("float32", tableShape, rotations(config, Math.sin));

  const rows: string[] = [];
  let state = node("Gather", [await floats("model.embed_tokens.weight", [vocabulary, width]), tokens]);
  for (let layer = 0; layer < config.layers; layer++) {
    const name = `model.layers.${layer}`;
    const slots = [2 * layer, 2 * layer + 1];
    const past = slots.map((slot) => graph.input(`past${slot}`, "float32", [1, kvHeads, "capacity", headSize]));
    const present = slots.map((slot) => `present${slot}`);

    let input = await normalise(state, `${name}.input_layernorm`);
    const query = await project(input, `${name}.self_attn.q_proj`, width, heads * headSize);
    const key = await project(input, `${name}.self_attn.k_proj`, width, kvHeads * headSize);
    const value = await project(input, `${name}.self_attn.v_proj`, width, kvHeads * headSize);
    const attended = node(
      "com.microsoft:GroupQueryAttention",
      [query, key, value, ...past, ...lengths, cosines, sines],
      { num_heads: heads, kv_num_heads: kvHeads, do_rotary: 1 },
      [`attended${layer}`, ...present],
    );
    rows.push(...present.map((whole) => node("Slice", [whole, ...span])));
    state = node("Add", [state, await project(attended, `${name}.self_attn.o_proj`, heads * headSize, width)]);

    input = await normalise(state, `${name}.post_attention_layernorm`);
    const gate = await project(input, `${name}.mlp.gate_proj`, width, innerWidth);
    const up = await project(input, `${name}.mlp.up_proj`, width, innerWidth);
    const gated = node("Mul", [node("Mul", [gate, node("Sigmoid", [gate])]), up]);
    state = node("Add", [state, await project(gated, `${name}.mlp.down_proj`, innerWidth, width)]);
  }

  const last = await normalise(node("Gather", [state, await index(-1)], { axis: 1 }), "model.norm");
  const logits = await project(last, config.tiedEmbeddings ? "model.embed_tokens" : "lm_head", width, vocabulary);
  node("Identity", [logits], {}, [graph.output("logits", "float32", [1, 1, vocabulary])]);
  node("Concat", rows, { axis: 0 }, [graph.output("rows", "float32", [rows.length, kvHeads, "count", headSize])]);
}

function rotations({ contextLength, headSize, ropeTheta }: LlamaConfig, wave: (angle: number) => number): Float32Array {
  const pairs = headSize / 2;
  const table = new Float32Array(contextLength * pairs);
  return table.map((_, at) => wave(Math.floor(at / pairs) * ropeTheta ** (-(at % pairs) / pairs)));
}

/** Rounds each block of a row to 255 levels around 128, which stands for zero and pads a row's last block. */
function quantise(matrix: Float32Array, rows: number, columns: number) {
  const blocks = Math.ceil(columns / blockSize);
  const levels = new Uint8Array(rows * blocks * blockSize).fill(128);
  const scales = new Float32Array(rows * blocks);
  for (let block = 0; block < scales.length; block++) {
    const column = (block % blocks) * blockSize;
    const start = Math.floor(block / blocks) * columns + column;
    const length = Math.min(blockSize, columns - column);
    let largest = 0;
    for (let at = 0; at < length; at++) largest = Math.max(largest, Math.abs(matrix[start + at] as number));
    const scale = largest / 127 || 1;
    scales[block] = scale;
    for (let at = 0; at < length; at++) levels[block * blockSize + at] = (matrix[start + at] as number) / scale + 128.5;
  }
  return { levels, scales, blocks };
}
