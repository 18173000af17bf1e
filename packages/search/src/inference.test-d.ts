// Never run. Its name keeps it in the type check, which leaves out *.test.ts.
import * as z from "zod";
import {
  abduction,
  bestFirst,
  branch,
  compute,
  depthFirst,
  described,
  fail,
  filter,
  guess,
  interact,
  iterate,
  limit,
  nested,
  nofail,
  orElse,
  query,
  reject,
  sample,
  search,
  sequence,
  take,
  tool,
  vote,
} from "./index.js";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** Compiles only where the argument's type is exactly `Wanted`, so `any` does not pass. */
declare function is<Wanted>(): <Actual>(
  actual: Actual,
  ...differs: Same<Actual, Wanted> extends true ? [] : [never]
) => void;

const plan = described("Plans a trip.", function* (city: string) {
  const mode = yield* branch(["train", "bus"]);
  is<"train" | "bus">()(mode);
  const stay = yield* guess(z.object({ nights: z.int(), hotel: z.string().optional() }), { using: { city } });
  is<{ nights: number; hotel?: string | undefined }>()(stay);
  if (!stay.hotel) return yield* fail("no hotel");
  is<string>()(stay.hotel);
  const price = yield* compute(async () => stay.nights * 80);
  is<number>()(price);
  return { mode, price };
});

export async function results() {
  for await (const { value } of search(() => plan("Graz"))) is<{ mode: "train" | "bus"; price: number }>()(value);
  is<number | undefined>()((await search(() => guess(z.int(), { using: {} })).first())?.value);
}

export function* spaces() {
  is<string>()(yield* branch(query({ prompt: "Hello" })));
  is<number>()(yield* branch(query({ prompt: "Count", answer: z.string().transform(Number) })));
  const digits = query({ prompt: "Count", answer: (text) => (text ? text.length : reject("Empty.")) });
  is<number>()(yield* branch(vote(take(limit(digits, { calls: 2 }), 3))));
  is<number | null>()(yield* branch(nofail(digits, null)));
  is<number>()(yield* branch(filter(nofail(digits, null), (count) => count !== null)));
  is<number | string>()(yield* branch(orElse(digits, query({ prompt: "Hello" }))));
  is<number>()((yield* branch(nested(() => plan("Linz")))).price);
  const counted = iterate(0, function* (state) {
    return { state: state + 1, value: yield* guess(z.boolean(), { using: { state } }) };
  });
  is<boolean>()(yield* branch(counted));
}

export function* conversations() {
  const ask = { prompt: "Count", answer: z.int() };
  is<number>()((yield* interact({ ask })).value);
  is<string>()((yield* interact({ ask: { prompt: "Hello" } })).value);
  const checked = yield* interact({
    ask,
    check: async (count) => (count > 0 ? [count] : reject("More.")),
    tools: { double: tool({ parameters: z.object({ n: z.int() }), run: ({ n }) => is<number>()(n) }) },
  });
  is<number[]>()(checked.value);
  const judged = yield* interact({
    ask,
    *check(count) {
      return (yield* guess(z.boolean(), { using: { count } })) ? count : reject("No.");
    },
  });
  is<number>()(judged.value);
  const proof = yield* abduction({
    goal: "a",
    prove: (fact) => (fact ? { status: "proved", proof: fact.length } : { status: "open", feedback: [fact] }),
    suggest: (missing) => missing,
  });
  is<number>()(proof);
}

export function mistakes() {
  search(spaces, { policy: sequence([take(depthFirst(), 1), bestFirst()]), prompting: vote(sample()) });
  // @ts-expect-error A prompting policy cannot search.
  search(spaces, { policy: sample() });
  // @ts-expect-error Both must be of one kind.
  orElse(depthFirst(), sample());
  // @ts-expect-error A generator cannot be replayed; the function that makes it can.
  search(plan("Graz"));
  // @ts-expect-error The check itself can fail.
  is<string>()(JSON.parse("1"));
}
