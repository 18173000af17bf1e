import { type BlindTest, counted, hashOf, limits, WhetstoneError } from "@x/core";
import { checkComparison, linkCopies, type Row, unitOf } from "@x/evaluator";
import type { Head, Input, JudgingContext, Owners } from "./stored.js";
import { allOf, changeOf, headChange, kinds } from "./stored.js";

export interface StartOptions<Setup> extends Pick<BlindTest, "baseline" | "candidate" | "judgedBy"> {
  readonly rows: readonly Row[];
  /** Names the rows. A test that is started again with the same one goes on, and takes in any rows that are new. Default: their hash. */
  readonly source?: string;
  /** Ends the test once the candidate is proven to lose less than this. */
  readonly margin?: number;
  /** Stored with the test, as JSON. Another setup makes another test. */
  readonly setup: Setup;
  readonly ownersOf?: (row: Row) => Owners;
  readonly warn?: (warning: string) => void;
}

/** By the keys alone, so that no seed or order of the file can choose which inputs come first. */
const rankOf = ({ key }: Row) => key.slice(8);

export const sourceOf = (rows: readonly Row[]) => hashOf(rows.map((row) => row.key + (row.group ?? "")).sort());

/** Stores a test with its inputs, unless it is there. It calls no model, and returns the test's id. */
export async function startTest<Setup>(context: JudgingContext, options: StartOptions<Setup>): Promise<string> {
  const { baseline, candidate, judgedBy, margin, setup, source = sourceOf(options.rows), ownersOf } = options;
  const { documents, looks } = context.store;
  checkComparison({ margin }, []);
  if (baseline.version === candidate.version && baseline.model === candidate.model) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      "The baseline and the candidate are the same prompt on the same model.",
    );
  }
  const rows = independent(options);
  const sides = [baseline, candidate].map(({ name, version, model }) => [name, version, model]);
  const id = hashOf([sides, source, setup, judgedBy]).slice(0, 12);
  for (;;) {
    const stored = await documents.get<Head<Setup>>(kinds.test, id);
    const held = [...(await allOf<Input>(context, kinds.input, id)), ...(await allOf<Input>(context, kinds.pair, id))];
    const known = new Set(held.map(({ body }) => body.key));
    const head: Head<Setup> = stored?.body ?? {
      ...{ id, baseline, candidate, judgedBy, setup },
      ...{ createdAt: context.now(), secret: context.newId(), margin: 0, inputs: 0 },
      // A model's choices count no look, as its grades in a comparison do not, so people can confirm them at full power.
      ...(judgedBy ? { look: 1 } : { look: await looks.peek(rows.map(({ key }) => key)), isUncounted: true }),
    };
    const added = rows.filter(({ key }) => !known.has(key)).slice(0, limits.blindTestInputs - head.inputs);
    const inputs = added.map((row, at) => {
      const { key, input } = row;
      const columns = Object.fromEntries(Object.entries(row.columns).filter(([name]) => !Object.hasOwn(input, name)));
      return changeOf(kinds.input, id, { key, input, columns, number: head.inputs + at + 1, ...ownersOf?.(row) }, null);
    });
    const changed = { ...head, margin: margin ?? head.margin, inputs: head.inputs + added.length };
    if (await documents.write([headChange(changed, stored?.revision ?? null), ...inputs])) return id;
  }
}

/** In random order, with one row for each group and for each input with its copies. */
function independent({ rows, warn }: Pick<StartOptions<unknown>, "rows" | "warn">): Row[] {
  const ranked = linkCopies(rows).sort((a, b) => (rankOf(a) < rankOf(b) ? -1 : Number(rankOf(a) > rankOf(b))));
  const units = new Map(ranked.map((row) => [unitOf(row), row]));
  const kept = [...new Map([...units.values()].map((row) => [row.key, row])).values()];
  if (kept.length < rows.length)
    warn?.(`Left out ${counted(rows.length - kept.length, "input")} for repeating another, or sharing its group.`);
  if (kept.length > limits.blindTestInputs)
    warn?.(`A random ${counted(limits.blindTestInputs, "input")} stand for all ${kept.length.toLocaleString("en")}.`);
  // The units are ranked anew, or one with many rows would tend to come first.
  return kept.sort((a, b) => (hashOf(unitOf(a)) < hashOf(unitOf(b)) ? -1 : 1));
}
