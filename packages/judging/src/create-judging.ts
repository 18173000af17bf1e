import type { BlindChoice, BlindPair, BlindTest, BlindTurn, Judgment, ListOptions, Page } from "@x/core";
import { idsFrom, isWhetstoneError, listPage, withDefaults } from "@x/core";
import type { Answerer } from "./answer-pairs.js";
import { fill } from "./fill.js";
import { judgmentsIn, type Lesson, lessonsOf } from "./judgments.js";
import { give, hold, lastJudgedBy, openTo, type Reviewer, release, undo } from "./seats.js";
import { type StartOptions, startTest } from "./start.js";
import { allOf, changeHead, type Head, headOf, type JudgingContext, kinds, stateOf } from "./stored.js";
import { blinded, viewOf } from "./view.js";

/** Is shown each pair in turn. It may also take back the last judgment, or stop for now. */
export type Review = (
  pair: BlindPair,
  turn: BlindTurn,
) => BlindChoice | "undo" | "stop" | Promise<BlindChoice | "undo" | "stop">;

interface Asking extends Reviewer {
  /** Called only where there are inputs to answer. */
  answerer(): Answerer | Promise<Answerer>;
}

export interface Judging<Setup = unknown> {
  /** Stores a test unless it is there. It calls no model. */
  start(options: StartOptions<Setup>): Promise<BlindTest>;
  get(id: string): Promise<BlindTest>;
  list(options?: ListOptions): Promise<Page<BlindTest>>;
  setupOf(id: string): Promise<Setup>;
  /** Hands out a pair, and has the next one answered meanwhile. After `waitMs` it says what it waits for instead. */
  next(id: string, asking: Asking & { readonly waitMs?: number }): Promise<BlindTurn>;
  give(id: string, judgment: Parameters<typeof give>[2]): Promise<void>;
  /** Takes back the reviewer's last judgment, whose pair is then their next. */
  undo(id: string, who: Reviewer): Promise<void>;
  /** Goes through pairs until the test ends, `review` stops, or other reviewers hold all that are left. */
  review(id: string, asking: Asking & { readonly review: Review }): Promise<BlindTest>;
  /** Ends the taking back of judgments, once the verdict has been acted on. */
  seal(id: string): Promise<void>;
  judgments(id: string): Promise<Judgment[]>;
  lessons(name: string): Promise<Lesson[]>;
  /** Deletes the tests of a prompt. */
  forget(name: string): Promise<void>;
  /** Resolves once no input is being answered. */
  idle(id?: string): Promise<void>;
}

export function createJudging<Setup = unknown>(
  given: Pick<JudgingContext, "store"> & Partial<JudgingContext>,
): Judging<Setup> {
  const context: JudgingContext = withDefaults({ now: Date.now, newId: idsFrom() }, given, ["store"]);
  const { documents } = context.store;
  const get = async (id: string) => viewOf(await stateOf(context, id));
  const filling = new Map<string, Promise<void>>();

  function fillOnce(id: string, { answerer }: Asking): Promise<void> {
    const work =
      filling.get(id) ?? (async () => fill(context, id, await answerer()))().finally(() => filling.delete(id));
    filling.set(id, work);
    // Where nobody waits for it, its failure comes again for whoever next needs a pair.
    work.catch(() => {});
    return work;
  }

  const next: Judging["next"] = async (id, asking) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<true>((resolve) => {
      if (asking.waitMs !== undefined) timer = setTimeout(resolve, asking.waitMs, true);
    });
    try {
      for (;;) {
        const state = await stateOf(context, id);
        const test = viewOf(state);
        const skips = state.pairs.filter(({ body }) => body.judged?.choice === "skip").length;
        const turn = {
          judgments: test.judgments,
          nearness: test.nearness,
          skips,
          canUndo: lastJudgedBy(state, asking) !== undefined,
        };
        if (test.state === "ended") return { ...turn, ended: test };
        const [first, second] = openTo(context, state, asking);
        if (first) {
          if (!(await hold(context, state.head, first, asking))) continue;
          if (!second && state.hasInputs) void fillOnce(id, asking);
          return { ...turn, pair: blinded(state.head, first.body) };
        }
        if (!state.hasInputs) return { ...turn, waitingFor: "reviewers" };
        if (await Promise.race([fillOnce(id, asking), late])) return { ...turn, waitingFor: "model" };
      }
    } finally {
      clearTimeout(timer);
    }
  };

  return {
    get,
    next,
    start: async (options) => get(await startTest(context, options)),
    async list(options) {
      const page = await listPage<Head>(documents, kinds.test, options);
      return { ...page, items: await Promise.all(page.items.map(({ id }) => get(id))) };
    },
    setupOf: async (id) => (await headOf<Setup>(context, id)).body.setup,
    give: (id, judgment) => give(context, id, judgment),
    undo: (id, who) => undo(context, id, who),
    async review(id, asking) {
      const { reviewer, seat } = asking;
      try {
        for (;;) {
          const turn = await next(id, asking);
          const choice = turn.pair ? await asking.review(turn.pair, turn) : "stop";
          if (choice === "stop" || !turn.pair) return await get(id);
          const { number: pair } = turn.pair;
          // A pair that went to another reviewer meanwhile, or an undo of nothing, is no reason to stop.
          await (choice === "undo"
            ? undo(context, id, asking)
            : give(context, id, { reviewer, seat, choice, pair })
          ).catch((error) => isWhetstoneError(error, "CONFLICT") || Promise.reject(error));
        }
      } finally {
        await release(context, id, asking);
      }
    },
    seal: (id) => changeHead(context, id, { isSealed: true }),
    judgments: (id) => judgmentsIn(context, id),
    lessons: (name) => lessonsOf(context, name),
    async forget(name) {
      for (const { id } of await allOf(context, kinds.test, name))
        for (const kind of [kinds.input, kinds.pair, kinds.reviewer]) await documents.remove({ kind, group: id });
      await documents.remove({ kind: kinds.test, group: name });
    },
    async idle(id) {
      await Promise.allSettled(id === undefined ? filling.values() : [filling.get(id)]);
    },
  };
}
