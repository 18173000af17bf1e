// What a search keeps in memory and what replay costs: npm run script -- tooling/bench/search.ts
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { bestFirst, branch, depthFirst, parallel, type SearchOptions, search } from "@x/search";

setFlagsFromString("--expose-gc");
const collect: () => void = runInNewContext("gc");
const digits = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

function heapMiB(): number {
  collect();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

async function measure(name: string, depth: number, options: SearchOptions) {
  let resumed = 0;
  function* numbers() {
    for (let place = 0; place < depth; place++) {
      yield* branch(digits);
      resumed++;
    }
  }
  const run = search(numbers, options);
  const before = heapMiB();
  let [peak, solutions] = [0, 0];
  for await (const _ of run) if (solutions++ % (10 ** depth / 10) === 0) peak = Math.max(peak, heapMiB() - before);
  return { name, nodes: run.nodes, peakMiB: peak.toFixed(2), resumesPerNode: (resumed / run.nodes).toFixed(1) };
}

await measure("warm-up", 3, {});
const rows = [];
for (const depth of [4, 5]) {
  rows.push(
    await measure("depthFirst", depth, { policy: depthFirst() }),
    await measure("parallel", depth, { policy: parallel() }),
    await measure("bestFirst, all equally confident", depth, { policy: bestFirst() }),
    await measure("depthFirst with a trace", depth, { trace: true }),
  );
}
console.table(rows);
