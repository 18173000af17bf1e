import { runAx } from "./ax.js";
import type { Dspy } from "./dspy.js";
import type { Method } from "./method.js";
import { runPlain } from "./plain.js";
import { runWhetstone } from "./whetstone.js";

export function allMethods(dspy: Dspy): Method[] {
  const knn = (neighbours: number): Method => ({
    name: `dspy-knn-${neighbours}`,
    side: "peer",
    kind: "fixed",
    run: (job) => dspy.run(job, { optimizer: "knn", neighbours }),
  });
  return [
    { name: "dspy-start", side: "peer", kind: "start", run: (job) => dspy.run(job, { optimizer: "none" }) },
    knn(4),
    knn(8),
    { name: "dspy-mipro", side: "peer", kind: "search", run: (job) => dspy.run(job, { optimizer: "mipro" }) },
    { name: "dspy-gepa", side: "peer", kind: "search", run: (job) => dspy.run(job, { optimizer: "gepa" }) },
    { name: "ax-start", side: "peer", kind: "start", run: (job) => runAx(job) },
    { name: "ax-gepa", side: "peer", kind: "search", run: (job) => runAx(job, "gepa") },
    { name: "nearest-row", side: "plain", kind: "fixed", run: (job) => runPlain(job, "nearest") },
    { name: "regression", side: "plain", kind: "fixed", run: (job) => runPlain(job, "regression") },
    { name: "start", side: "ours", kind: "start", run: (job) => runWhetstone(job) },
    { name: "auto", side: "ours", kind: "search", run: (job) => runWhetstone(job, "auto") },
    { name: "gepa", side: "ours", kind: "search", run: (job) => runWhetstone(job, "gepa") },
  ];
}
