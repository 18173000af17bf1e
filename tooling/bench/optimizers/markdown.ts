import type { Interval } from "@x/stats";
import type { Lead } from "./summary.js";
import { type Figures, fewestRuns, type Line, type Summary, type Target } from "./summary.js";

const percent = (share: number) => (100 * share).toFixed(1);
const range = ([low, high]: Interval) => `${percent(low)} to ${percent(high)}`;
const whole = (count: number) => Math.round(count).toLocaleString("en");
const nameOf = (method: string, budget: number) => `\`${method}\`${budget > 0 ? ` at ${budget}` : ""}`;

type Columns = Record<string, (figures: Figures) => string>;

export function markdownOf(title: string, { runs, lines, targets }: Summary): string {
  const tasks = Object.keys(lines.find((line) => line.figures)?.figures?.byTask ?? {});
  const byTask = tasks.map((task) => [task, ({ byTask }: Figures) => percent(byTask[task] as number)]);
  const scores: Columns = {
    "Holdout %": ({ score }) => percent(score),
    "95% interval": ({ interval }) => range(interval),
    ...(tasks.length > 1 ? Object.fromEntries(byTask) : {}),
    Calls: ({ calls }) => whole(calls),
    "Most calls": ({ mostCalls }) => whole(mostCalls),
    Reflections: ({ writerCalls }) => whole(writerCalls),
    Repeats: ({ repeats }) => whole(repeats),
    Tokens: ({ tokens }) => whole(tokens),
  };
  const winners: Columns = {
    Examples: ({ examples }) => examples.toFixed(1),
    "Rewritten %": ({ rewritten }) => percent(rewritten),
    "Tokens an answer": ({ tokensPerAnswer }) => whole(tokensPerAnswer),
    "Unparsed %": ({ unparsed }) => percent(unparsed),
  };
  const failures = lines.flatMap(({ method, budget, failures }) =>
    failures.map((failure) => `- ${nameOf(method, budget)}, ${failure.replace(/\s+/g, " ").slice(0, 300)}`),
  );
  const scored = lines.filter((line) => line.figures);
  return [
    `# Optimisers on ${title}`,
    `Runs a line: ${runs}. Intervals are over ${runs < fewestRuns ? "rows" : "runs"}. Calls and tokens are the search's.`,
    table(lines, scores, runs),
    "## The winners",
    table(scored, winners, runs),
    ...(targets.length > 0 ? ["## Points ahead, with half the budget", leads(targets, tasks)] : []),
    ...(failures.length > 0 ? ["## Failures", failures.join("\n")] : []),
  ].join("\n\n");
}

function table(lines: readonly Line[], columns: Columns, runs: number): string {
  const head = ["Method", ...Object.keys(columns)];
  const rows = lines.map(({ method, budget, figures, failures, runs: done }) => {
    const state = failures.length > 0 ? `failed in ${failures.length} of ${done}` : `only ${done} of ${runs} runs`;
    const cells = Object.values(columns).map((show, at) => (figures ? show(figures) : at === 0 ? state : ""));
    return [nameOf(method, budget), ...cells];
  });
  return grid(head, rows);
}

function leads(targets: readonly Target[], tasks: readonly string[]): string {
  const shown = ({ lift, interval }: Lead) => `${lift < 0 ? "" : "+"}${percent(lift)} (${range(interval)})`;
  const rows = targets.map((target) => [
    nameOf(target.method, target.budget),
    nameOf(target.peer, target.peerBudget),
    ...[target, ...Object.values(target.byTask)].map(shown),
  ]);
  return grid(["Method", "Against", "Mean", ...tasks], rows);
}

function grid(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
