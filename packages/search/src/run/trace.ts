import { canonicalJson, type Model, type ModelRequest, type ModelResponse, type Spend, WhetstoneError } from "@x/core";
import * as z from "zod";
import { brief, sketch } from "../sketch.js";
import type { Solution } from "../steps.js";

export interface TraceNode {
  readonly kind: "branch" | "success" | "failure";
  /** A place in `nodes`. The root of a nested strategy has a parent but no choice. */
  readonly parent?: number;
  readonly choice?: string;
  /** The branch's name, the result or the reason for failing, shortened. */
  readonly label: string;
}

export interface TraceCall {
  readonly node?: number;
  readonly query: string;
  readonly model: string;
  /** The hash of the model's id and the request, by which a replay finds the answer. */
  readonly key: string;
  readonly request: ModelRequest;
  /** Absent where the call was refused, was cancelled or failed. */
  response?: ModelResponse;
}

/** Plain JSON. */
export interface SearchTrace {
  readonly format: 1;
  readonly model?: Pick<Model, "id" | "price">;
  readonly nodes: readonly TraceNode[];
  readonly calls: readonly TraceCall[];
  readonly solutions: readonly Solution<unknown>[];
  readonly spent: Spend;
  readonly limitsHit: readonly string[];
}

export type Recorder = ReturnType<typeof createRecorder>;

export function createRecorder() {
  const nodes: TraceNode[] = [];
  const calls: TraceCall[] = [];
  const solutions: Solution<unknown>[] = [];
  let model: SearchTrace["model"];
  return {
    node: (node: TraceNode) => nodes.push(node) - 1,
    call(call: TraceCall): TraceCall {
      calls.push(call);
      return call;
    },
    model({ id, price }: Model): void {
      model = { id, price };
    },
    solution({ value, steps, ...rest }: Solution<unknown>): void {
      const plainSteps = steps.map((step) => ({
        ...step,
        arguments: plain(step.arguments),
        result: plain(step.result),
      }));
      solutions.push({ ...rest, value: plain(value), steps: plainSteps });
    },
    trace: (spent: Spend, limitsHit: readonly string[]): SearchTrace =>
      JSON.parse(JSON.stringify({ format: 1, model, nodes, calls, solutions, spent, limitsHit })),
  };
}

/** A value that is cyclic or too deep for JSON is kept as a sketch. Replay does not read it. */
function plain(value: unknown): unknown {
  try {
    return value === undefined ? undefined : JSON.parse(canonicalJson(value));
  } catch {
    return sketch(value);
  }
}

const amount = z.number().min(0);
const place = z.int().min(0).optional();
const response = z.object({
  text: z.string(),
  toolCalls: z.array(z.object({ id: z.string(), name: z.string() })).optional(),
  usage: z.object({ inputTokens: amount, outputTokens: amount }).optional(),
});
const schema = z.object({
  format: z.literal(1),
  model: z.object({ id: z.string(), price: z.object({ input: amount, output: amount }).optional() }).optional(),
  nodes: z.array(
    z.object({
      kind: z.enum(["branch", "success", "failure"]),
      parent: place,
      choice: z.string().optional(),
      label: z.string(),
    }),
  ),
  calls: z.array(z.object({ node: place, key: z.string(), response: response.optional() })),
  solutions: z.array(z.unknown()),
  spent: z.object({ calls: amount, tokens: amount, cost: amount }),
  limitsHit: z.array(z.string()),
});

export function checkTrace(trace: unknown): SearchTrace {
  const issue = schema.safeParse(trace).error?.issues[0];
  if (!issue) return trace as SearchTrace;
  throw new WhetstoneError("INVALID_DATA", `This is not a search trace. ${issue.message}.`, {
    place: { field: issue.path.join(".") },
    hint: "Give what run.trace() returned, or JSON.parse of its saved text.",
  });
}

const deepestIndent = 40;
const marks = { branch: "?", success: "✓", failure: "✗" };

/** The tree as indented text, with each branch's calls and the run's spend. */
export function formatTrace(trace: SearchTrace, { maxLines = 1000 }: { maxLines?: number } = {}): string {
  const { nodes, calls, solutions, spent, limitsHit } = checkTrace(trace);
  const children = new Map<number | undefined, number[]>();
  for (const [at, { parent }] of nodes.entries()) {
    const siblings = children.get(parent) ?? [];
    children.set(parent, siblings);
    siblings.push(at);
  }
  const answered = new Map<number | undefined, number>();
  for (const { node, response } of calls) if (response) answered.set(node, (answered.get(node) ?? 0) + 1);

  const lines: string[] = [];
  const below = (at: number | undefined, depth: number) => (children.get(at) ?? []).map((id) => ({ id, depth }));
  const waiting = below(undefined, 0).reverse();
  for (let next = waiting.pop(); next && lines.length < maxLines; next = waiting.pop()) {
    const { kind, choice, label } = nodes[next.id] as TraceNode;
    const spend = answered.has(next.id) ? ` [calls: ${answered.get(next.id)}]` : "";
    const line = `${choice === undefined ? "" : `${choice} → `}${marks[kind]} ${label}${spend}`;
    lines.push("  ".repeat(Math.min(next.depth, deepestIndent)) + brief(line.trimEnd(), 300));
    for (const child of below(next.id, next.depth + 1).reverse()) waiting.push(child);
  }
  if (lines.length < nodes.length) lines.push(`… and ${nodes.length - lines.length} more`);
  const limits = limitsHit.length > 0 ? `, limits hit: ${brief(limitsHit.join(", "), 300)}` : "";
  return [...lines, `solutions: ${solutions.length}, calls: ${spent.calls}, tokens: ${spent.tokens}${limits}`].join(
    "\n",
  );
}
