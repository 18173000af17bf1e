// How often rollouts decide wrongly and how many users they take, on simulated users, with the facade's own scoring
// and decisions after every user. Arms come from the seed instead of a hash. Usage: rollouts.ts [seeds] [first seed]

import { type Random, type RolloutSettings, seededRandom } from "@x/core";
import { rolloutConfig } from "../../packages/rollouts/src/config.js";
import { alarm, type Decision, decide } from "../../packages/rollouts/src/decide.js";
import { settingsFor } from "../../packages/rollouts/src/expectations.js";
import { countScore, countUser, newTally } from "../../packages/rollouts/src/tally.js";
import { type Arm, admit, type Judgement, ratingOf, type Unit } from "../../packages/rollouts/src/unit.js";

const seeds = Number(process.argv[2] ?? 2000);
const firstSeed = Number(process.argv[3] ?? 0);
const minute = 60_000;
/** A new user every 36 s, so 100 an hour. */
const arrivalMs = 36_000;

interface Behaviour {
  /** The chances that an answer pleases, that it gets feedback, and that the call fails. */
  readonly pleases: number;
  readonly answers?: number;
  readonly fails?: number;
  /** Times the usual latency. */
  readonly slower?: number;
}

interface Scenario extends Record<Arm, Behaviour> {
  readonly title: string;
  /** 1% of users send 300 requests and the others one; tastes differ; feedback takes 40 minutes on average. */
  readonly uneven?: boolean;
  readonly settings?: Partial<RolloutSettings>;
}

const usual = { pleases: 0.7 };
const sparse = { pleases: 0.7, answers: 0.3, fails: 0.01 };
const equal = (title: string, both: Behaviour, settings = {}, uneven = false): Scenario => ({
  title: `equal${title}`,
  baseline: both,
  candidate: both,
  uneven,
  settings: { maxUsers: 5000, ...settings },
});
const versus = (title: string, baseline: Behaviour, change: Partial<Behaviour>, rest = {}): Scenario => ({
  title,
  baseline,
  candidate: { ...baseline, ...change },
  ...rest,
});
const scenarios = [
  equal("", usual, { maxUsers: 10_000 }),
  equal(", uneven", sparse, {}, true),
  equal(", share 10%", usual, { share: 0.1 }),
  versus("+5 points", usual, { pleases: 0.75 }),
  versus("-20 points", usual, { pleases: 0.5 }),
  versus("-20 points, uneven", sparse, { pleases: 0.5 }, { uneven: true }),
  versus("-20 points, answered 4 times as often", { pleases: 0.8, answers: 0.1 }, { pleases: 0.6, answers: 0.4 }),
  versus("30% of calls fail, not 1%", sparse, { fails: 0.3 }),
  versus("5 times as slow", sparse, { slower: 5 }),
];

const requestIds = Array.from({ length: 300 }, (_, index) => String(index));

function visit(scenario: Scenario, settings: RolloutSettings, start: number, random: Random) {
  const arm: Arm = random() < settings.share ? "candidate" : "baseline";
  const { pleases, answers = 1, fails = 0, slower = 1 } = scenario[arm];
  const count = scenario.uneven && random() < 0.01 ? 300 : 1;
  const taste = scenario.uneven ? pleases + 0.6 * (random() - 0.5) : pleases;
  const unit: Unit = { arm, requests: [] };
  const feedback: Judgement[][] = [];
  let [trials, successes] = [0, 0];
  for (let index = 0; index < count; index++) {
    const at = start + index * minute;
    const latencyMs = slower * (300 - 500 * Math.log(1 - random()));
    const request = {
      id: requestIds[index] as string,
      at,
      success: random() >= fails,
      latencyMs,
      cost: latencyMs / 1e6 / slower,
    };
    if (index === 0) unit.requests.push(request);
    else admit(unit, request, settings);
    if (!request.success || random() >= answers) continue;
    const pleased = random() < taste;
    const delay = scenario.uneven ? -40 * minute * Math.log(1 - random()) : 0;
    feedback[index] = [{ at: at + delay, type: pleased ? "USER_POSITIVE" : "USER_NEGATIVE" }];
    trials++;
    if (pleased) successes++;
  }
  return { unit, rating: ratingOf(unit, (id) => feedback[Number(id)], settings), trials, successes };
}

/** The pooled z-test on every rating, asked after each user once both arms have 30. */
function naiveTest() {
  const arms = { baseline: { trials: 0, successes: 0 }, candidate: { trials: 0, successes: 0 } };
  return (arm: Arm, trials: number, successes: number): "better" | "worse" | undefined => {
    arms[arm].trials += trials;
    arms[arm].successes += successes;
    const { baseline: a, candidate: b } = arms;
    if (a.trials < 30 || b.trials < 30) return undefined;
    const pooled = (a.successes + b.successes) / (a.trials + b.trials);
    const z =
      (b.successes / b.trials - a.successes / a.trials) /
      Math.sqrt(pooled * (1 - pooled) * (1 / a.trials + 1 / b.trials));
    return z > 1.96 ? "better" : z < -1.96 ? "worse" : undefined;
  };
}

function simulate(scenario: Scenario, seed: number) {
  const settings = settingsFor(rolloutConfig.parse(scenario.settings ?? {}));
  const random = seededRandom(`${scenario.title} ${seed}`);
  const tally = newTally(settings);
  const look = naiveTest();
  /** The users who arrive while one waits for their window and grace. */
  const lag = Math.ceil(((settings.windowSeconds + settings.graceSeconds) * 1000) / arrivalMs);
  const horizon = (settings.maxDays * 86_400_000) / arrivalMs;
  const waiting: ReturnType<typeof visit>[] = [];
  let decision: Decision | undefined;
  let naive: ReturnType<typeof look>;
  for (let index = 0; index < horizon && !decision; index++) {
    const user = visit(scenario, settings, index * arrivalMs, random);
    naive ??= look(user.unit.arm, user.trials, user.successes);
    countUser(tally, user.unit.arm, user.unit.requests[0] as Unit["requests"][0]);
    decision = alarm(tally);
    const due = waiting[index % lag];
    waiting[index % lag] = user;
    if (decision || !due) continue;
    countScore(tally, settings, due.unit, due.rating);
    decision = decide(tally, settings, 0);
  }
  return { decision, naive, users: tally.baseline.users + tally.candidate.users, exposed: tally.candidate.users };
}

const share = (count: number) => `${((100 * count) / seeds).toFixed(2)}%`;
function spread(values: number[]): string {
  values.sort((a, b) => a - b);
  return [0.5, 0.9].map((part) => values[Math.ceil(part * values.length) - 1]?.toLocaleString("en")).join(" / ");
}

console.log(`${seeds} seeds of simulated users. Users and those given the candidate: median / 90th percentile.\n`);
console.log(
  "| candidate | promoted | naive z-test promotes | rolled back | by a guardrail | mismatch | users | given the candidate |",
);
console.log("|---|---|---|---|---|---|---|---|");
for (const scenario of scenarios) {
  const runs = Array.from({ length: seeds }, (_, index) => simulate(scenario, firstSeed + index));
  const ended = (...ways: Decision[]) =>
    share(runs.filter(({ decision }) => decision && ways.includes(decision)).length);
  const cells = [
    scenario.title,
    ended("better"),
    scenario.baseline === scenario.candidate ? share(runs.filter(({ naive }) => naive === "better").length) : "",
    ended("worse", "guardrail"),
    ended("guardrail"),
    ended("mismatch"),
    spread(runs.map(({ users }) => users)),
    spread(runs.map(({ exposed }) => exposed)),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
