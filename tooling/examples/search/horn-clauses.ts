// Proves atoms of random Horn programs by abduction, and checks every verdict and proof against forward chaining.
import assert from "node:assert";
import { seededRandom } from "@x/core";
import { abductAndSaturate, abduction, search } from "@x/search";

type Clause = { head: number; body: number[] };
type Proof = { clause: Clause; premises: Proof[] };

function proveAtom(program: Clause[], goal: number) {
  return abduction<number, Proof, Clause[]>({
    goal,
    prove(atom, proved) {
      const clauses = program.filter(({ head }) => head === atom);
      const clause = clauses.find(({ body }) => body.every((premise) => proved.has(premise)));
      if (!clause) return clauses.length > 0 ? { status: "open", feedback: clauses } : { status: "disproved" };
      return { status: "proved", proof: { clause, premises: clause.body.flatMap((atom) => proved.get(atom) ?? []) } };
    },
    suggest: (clauses) => clauses.flatMap(({ body }) => body),
  });
}

function forwardChain(program: Clause[]): Set<number> {
  const known = new Set<number>();
  for (let before = -1; known.size > before; ) {
    before = known.size;
    for (const { head, body } of program) if (body.every((atom) => known.has(atom))) known.add(head);
  }
  return known;
}

function proves(program: Clause[], proof: Proof | undefined, atom: number): boolean {
  if (proof?.clause.head !== atom || !program.includes(proof.clause)) return false;
  return proof.clause.body.every((premise, at) => proves(program, proof.premises[at], premise));
}

const atoms = 10;
const random = seededRandom(0);
const below = (bound: number) => Math.floor(random() * bound);
const policies = { abduction: abductAndSaturate({ maxRolloutDepth: atoms, maxRollouts: 20 }) };
let proved = 0;
for (let round = 0; round < 300; round++) {
  const program = Array.from({ length: 16 }, (_, at) => ({
    head: below(atoms),
    body: Array.from({ length: at < 2 ? 0 : 1 + below(2) }, () => below(atoms)),
  }));
  const solution = await search(() => proveAtom(program, 0), { policies }).first();
  assert.equal(solution !== undefined, forwardChain(program).has(0), JSON.stringify(program));
  if (solution) assert(proves(program, solution.value, 0));
  if (solution) proved++;
}
console.log(`${proved} proved and ${300 - proved} not: abduction and forward chaining agree on all 300 programs.`);
