import { tinyConfig, type Weights } from "./tiny-llama.js";

type Vector = number[];

const at = (vector: ArrayLike<number>, index: number) => vector[index] as number;
const dot = (a: Vector, b: ArrayLike<number>) => a.reduce((sum, value, index) => sum + value * at(b, index), 0);
const add = (a: Vector, b: Vector) => a.map((value, index) => value + at(b, index));

/** The tiny model's logits after each of `tokens`, by the textbook formulas in double precision. */
export function referenceLogits(weights: Weights, tokens: readonly number[], tied = false): Vector[] {
  const tensor = (name: string) => weights[`${name}.weight`] as Weights[string];
  const row = (name: string, index: number, width: number) =>
    tensor(name).values.subarray(index * width, (index + 1) * width);
  const times = (name: string, x: Vector) =>
    Array.from({ length: at(tensor(name).shape, 0) }, (_, index) => dot(x, row(name, index, x.length)));
  const norm = (name: string, x: Vector) =>
    x.map(
      (value, index) => (value * at(tensor(name).values, index)) / Math.sqrt(dot(x, x) / 64 + tinyConfig.rms_norm_eps),
    );
  const head = (x: Vector, index: number) => x.slice(index * 16, (index + 1) * 16);
  const rotate = (x: Vector, position: number) =>
    x.map((value, index) => {
      const angle = position / tinyConfig.rope_theta ** ((index % 8) / 8);
      return value * Math.cos(angle) + (index % 16 < 8 ? -at(x, index + 8) : at(x, index - 8)) * Math.sin(angle);
    });

  let states = tokens.map((token) => [...row("model.embed_tokens", token, 64)]);
  for (const layer of ["model.layers.0", "model.layers.1"]) {
    const keys: Vector[] = [];
    const values: Vector[] = [];
    states = states.map((state, position) => {
      const input = norm(`${layer}.input_layernorm`, state);
      const query = rotate(times(`${layer}.self_attn.q_proj`, input), position);
      keys.push(rotate(times(`${layer}.self_attn.k_proj`, input), position));
      values.push(times(`${layer}.self_attn.v_proj`, input));
      const attended = [0, 1, 2, 3].flatMap((index) => {
        const scores = keys.map((key) => Math.exp(dot(head(query, index), head(key, index >> 1)) / 4));
        const total = scores.reduce((a, b) => a + b);
        return values
          .map((value, past) => head(value, index >> 1).map((x) => (x * at(scores, past)) / total))
          .reduce(add);
      });
      const middle = add(state, times(`${layer}.self_attn.o_proj`, attended));
      const inner = norm(`${layer}.post_attention_layernorm`, middle);
      const up = times(`${layer}.mlp.up_proj`, inner);
      const gated = times(`${layer}.mlp.gate_proj`, inner).map((x, index) => (x / (1 + Math.exp(-x))) * at(up, index));
      return add(middle, times(`${layer}.mlp.down_proj`, gated));
    });
  }
  return states.map((state) => times(tied ? "model.embed_tokens" : "lm_head", norm("model.norm", state)));
}
