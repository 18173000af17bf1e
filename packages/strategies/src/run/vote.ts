import { WhetstoneError } from "@x/core";
import type { Wording } from "../language.js";
import { type Outcome, outcomeOf, type Session } from "./session.js";

export interface Votes {
  /** The winner first. */
  readonly tally: readonly { readonly answer: string; readonly count: number }[];
  /** The samples that were not drawn, because they could not have changed the winner. */
  readonly saved: number;
}

interface VoteOptions {
  readonly samples: number;
  readonly scaffold: Wording;
  readonly stopEarly?: boolean;
  readonly voteKey?: (answer: string) => string;
}

const samplingTemperature = 0.7;

/** The commonest answer wins, and of equally common ones the first drawn. A blank or cut-off sample has no vote. */
export async function vote(session: Session, options: VoteOptions): Promise<Outcome & { votes: Votes }> {
  const { samples, scaffold, stopEarly = true, voteKey = plainAnswer } = options;
  const { temperature = samplingTemperature, seed } = session.settings;
  if (temperature === 0 && samples > 1) {
    throw new WhetstoneError("INVALID_ARGUMENT", "At temperature 0 every sample is the same, so a vote says nothing.", {
      hint: "Raise the temperature, or leave it out.",
    });
  }
  const draw = async (sample: number) => {
    const settings = { temperature, seed: seed === undefined ? undefined : seed + sample };
    return outcomeOf(await session.ask(session.closing(scaffold), { settings, sample }));
  };

  const drawn: Outcome[] = [];
  const ballots = new Map<string, { first: Outcome; count: number }>();
  for (;;) {
    const left = samples - drawn.length;
    const counts = [...ballots.values()].map(({ count }) => count);
    const wave = stopEarly ? fewestToSettle(counts, left) : left;
    if (wave === 0) break;
    for (const outcome of await Promise.all(Array.from({ length: wave }, (_, at) => draw(drawn.length + at)))) {
      drawn.push(outcome);
      if (outcome.finish === "cut-off" || outcome.answer === "") continue;
      const key = voteKey(outcome.answer);
      const { first = outcome, count = 0 } = ballots.get(key) ?? {};
      ballots.set(key, { first, count: count + 1 });
    }
  }
  const ranked = [...ballots.values()].sort((a, b) => b.count - a.count);
  const tally = ranked.map(({ first, count }) => ({ answer: first.answer, count }));
  return { ...(ranked[0]?.first ?? (drawn[0] as Outcome)), votes: { tally, saved: samples - drawn.length } };
}

/**
 * The fewest further samples after which the vote could be settled; 0 if it is. All of them are needed whatever they
 * say, so they can be drawn at once. `counts` are in order of first appearance.
 */
function fewestToSettle(counts: readonly number[], left: number): number {
  const lead = Math.max(0, ...counts);
  const leader = counts.indexOf(lead);
  // A rival that appeared earlier would win a tie.
  const rival = Math.max(0, ...counts.map((count, at) => (at === leader ? 0 : count + Number(at < leader))));
  return Math.min(left, Math.max(0, Math.ceil((rival + left - lead) / 2)));
}

/** Case, spacing, a closing stop and the way that a number is written make no other answer. */
function plainAnswer(answer: string): string {
  const text = answer
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/\s+/g, " ")
    .replace(/(?<=.)[.!。]$/, "")
    .trim();
  const [, whole, fraction = ""] = /^(-?(?:\d{1,3}(?:,\d{3})+|\d+))(?:\.(\d{1,30}))?$/.exec(text) ?? [];
  return whole === undefined ? text : `${whole.replaceAll(",", "")}.${fraction.replace(/0+$/, "")}`;
}
