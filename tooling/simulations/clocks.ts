// How rollouts end when the applications' clocks are wrong by up to a day. Unlike rollouts.ts, this goes through the
// facade and a store. The users are simulated. Usage: clocks.ts [seeds]
import { getsCandidate, type Rollout, seededRandom } from "@x/core";
import { createWhetstone } from "@x/integration";
import { openStore } from "@x/store";

const seeds = Number(process.argv[2] ?? 1000);
const [minute, day] = [60_000, 86_400_000];
const [maxUsers, usersEachCheck, checkMs] = [1000, 100, 20 * minute];

interface Candidate {
  readonly pleases: number;
  readonly fails?: boolean;
}

/** Three applications take the requests, and any of them may take a request's feedback, up to a check later. */
async function rollout(seed: number, candidate: Candidate, mostSkew: number) {
  const random = seededRandom(seed);
  let now = 1_700_000_000_000 + seed;
  const db = await openStore(":memory:");
  const skews = [0, 1, 2, 3].map((at) => (at === 0 ? 0 : Math.round(mostSkew * (2 * random() - 1))));
  const [checker, ...apps] = await Promise.all(skews.map((skew) => createWhetstone({ db, clock: () => now + skew })));
  if (!checker) throw new Error("There is no facade.");
  const versions = [await checker.commit("p", "Old"), await checker.commit("p", "New", { advance: false })];
  let state = await checker.startRollout("p", 2, { maxUsers });
  const { id, settings } = state;
  for (let user = 0; state.state === "running"; user += usersEachCheck) {
    const visits = Array.from({ length: usersEachCheck }, (_, at) => {
      const isCandidate = getsCandidate({ id, share: settings.share }, `${user + at}`);
      const { pleases, fails } = isCandidate ? candidate : { pleases: 0.7, fails: false };
      const version = versions[Number(isCandidate)]?.id ?? "";
      const execution = { id: `${user + at}`, name: "p", version, rollout: id, user: `${user + at}`, success: !fails };
      const feedback = {
        executionId: execution.id,
        type: random() < pleases ? "USER_POSITIVE" : "USER_NEGATIVE",
      } as const;
      return { execution, feedback, asked: Math.floor(3 * random()), told: Math.floor(3 * random()) };
    });
    for (const [at, app] of apps.entries()) {
      await app.records.addBatch({
        executions: visits.flatMap(({ asked, execution }) => (asked === at ? execution : [])),
      });
    }
    now += checkMs;
    for (const [at, app] of apps.entries()) {
      await app.records.addBatch({ feedback: visits.flatMap(({ told, feedback }) => (told === at ? feedback : [])) });
    }
    state = await checker.rollouts.check(id);
  }
  await db.close();
  return state;
}

const scenarios: [string, Candidate, number][] = [
  ["equal", { pleases: 0.7 }, seeds],
  ["20 points better", { pleases: 0.9 }, seeds / 5],
  ["20 points worse", { pleases: 0.5 }, seeds / 5],
  ["always fails", { pleases: 0.7, fails: true }, seeds / 5],
];
for (const [title, candidate, runs] of scenarios) {
  const ends: Rollout[] = [];
  for (let seed = 0; seed < runs; seed++) ends.push(await rollout(seed, candidate, day));
  const total = (value: (end: Rollout) => number) => ends.reduce((sum, end) => sum + value(end), 0);
  const count = (state: string) => total((end) => Number(end.state === state));
  const rated = total(({ baseline, candidate }) => baseline.rated + candidate.rated) / total(({ users }) => users);
  console.log(
    `${title}: of ${runs}, ${count("promoted")} promoted and ${count("rolled-back")} rolled back, after ${Math.round(total(({ baseline, candidate }) => baseline.users + candidate.users) / runs)} users on average; ${total(({ dropped }) => dropped)} records dropped${Number.isNaN(rated) ? "" : `, ${(100 * rated).toFixed(1)}% of ratings counted`}`,
  );
}
