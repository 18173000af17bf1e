// One strategy under three policies. A scripted model, which is a rule of thumb and no language model, rates positions.
import { scriptedModel } from "@x/core";
import { bestFirst, branch, depthFirst, fail, parallel, query, search, value } from "@x/search";

type Term = { number: number; text: string };

function moves(terms: Term[]): Term[][] {
  return terms.flatMap((a, i) =>
    terms.flatMap((b, j) => {
      if (i === j) return [];
      const [x, y] = [a.number, b.number];
      const results = { ...(i < j && { "+": x + y, "*": x * y }), "-": x - y, ...(y !== 0 && { "/": x / y }) };
      const rest = terms.filter((_, at) => at !== i && at !== j);
      return Object.entries(results).map(([op, number]) => [...rest, { number, text: `(${a.text} ${op} ${b.text})` }]);
    }),
  );
}

function* make24(numbers: number[]) {
  let terms = numbers.map((number) => ({ number, text: String(number) }));
  while (terms.length > 1) {
    terms = yield* branch(moves(terms));
    if (terms.length !== 3) continue;
    const variables = { numbers: terms.map(({ number }) => number).join(" ") };
    const rating = query({ prompt: "From 0 to 1, can these make 24? {numbers}", variables, answer: Number });
    yield* value(yield* branch(rating));
  }
  return terms.find(({ number }) => Math.abs(number - 24) < 1e-9)?.text ?? (yield* fail());
}

// It likes numbers that divide 24.
const model = scriptedModel(({ messages }) => {
  const numbers = messages[0]?.content.split("? ")[1]?.split(" ").map(Number) ?? [];
  const divisors = numbers.filter((number) => number > 0 && Number.isInteger(number) && 24 % number === 0);
  return String((1 + divisors.length) / 4);
}, "rule-of-thumb");

const puzzles = ["4 9 10 13", "1 4 5 6", "3 3 8 8", "2 3 5 12", "1 5 5 5", "4 7 8 8", "2 5 7 11", "3 4 6 9"];
const policies = {
  depthFirst: depthFirst(),
  parallel: parallel({ concurrency: 4 }),
  // The root's later children count for less, so a well-rated position is tried before the rest are rated.
  bestFirst: bestFirst({ prior: (depth, children) => (depth === 0 ? 0.97 ** children : 1) }),
};

for (const [name, policy] of Object.entries(policies)) {
  const found: string[] = [];
  let [calls, nodes] = [0, 0];
  for (const puzzle of puzzles) {
    const run = search(() => make24(puzzle.split(" ").map(Number)), { policy, model, budget: { calls: 40 } });
    const solution = await run.first();
    if (solution) found.push(solution.value);
    calls += run.spent.calls;
    nodes += run.nodes;
  }
  const each = (total: number) => (total / found.length).toFixed(1);
  console.log(`${name}: ${found.length} solved, ${each(calls)} calls and ${each(nodes)} nodes per solution`);
  console.log(`  ${found.join("; ")}`);
}
