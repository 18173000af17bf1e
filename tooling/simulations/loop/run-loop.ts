import { fileURLToPath } from "node:url";
import { type Rollout, seededRandom, shuffled } from "@x/core";
import { exactMatch, readTable, type ScorerInput } from "@x/evaluator";
import { createWhetstone, type WhetstoneOptions } from "@x/integration";

const example = (file: string) => fileURLToPath(new URL(`../../../apps/cli/example/${file}`, import.meta.url));
const [firstUsers, callsPerRun, usersPerTick] = [140, 280, 10];
const minute = 60_000;

export async function readTickets(): Promise<{ text: string; expected: string }[]> {
  const { records } = await readTable(example("tickets.csv"));
  return records.map(({ values }) => ({ text: String(values.text), expected: String(values.expected) }));
}

/**
 * The whole loop on the example's tickets. Each simulated user sends a ticket that nobody sent before, and approves a
 * right answer or corrects a wrong one. Only the worker decides anything; the clock skips the waits.
 */
export async function runLoop(options: WhetstoneOptions, say: (line: string) => void) {
  const { clock: base = Date.now } = options;
  let [skipped, visitors] = [0, 0];
  const whetstone = await createWhetstone({
    db: ":memory:",
    ...options,
    clock: () => base() + skipped,
    config: {
      serving: { refreshSeconds: 0 },
      improvement: {
        enabled: true,
        approval: "automatic",
        minExecutions: firstUsers,
        callsPerRun,
        shareFeedback: ["triage"],
      },
      rollout: { windowSeconds: 60, graceSeconds: 10 },
    },
  });
  const tickets = shuffled(await readTickets(), seededRandom(0));
  const { tick } = whetstone.startWorker({ manual: true, onEvent: ({ message }) => say(`  worker: ${message}`) });

  async function traffic(users: number): Promise<number> {
    let right = 0;
    for (const { text, expected } of tickets.splice(0, users)) {
      const { id, text: output } = await whetstone.execute("triage", { text }, { user: `user-${++visitors}` });
      const { score } = await exactMatch()({ output, expected } as ScorerInput);
      await whetstone.feedback(id, score ? { type: "USER_POSITIVE" } : { type: "USER_NEGATIVE", correction: expected });
      right += score;
    }
    await whetstone.flush();
    skipped += 2 * minute;
    return right;
  }

  async function untilEnded(id: string): Promise<Rollout> {
    let rollout = await whetstone.rollouts.get(id);
    while (rollout.state === "running" && tickets.length > 0) {
      await traffic(usersPerTick);
      await tick();
      rollout = await whetstone.rollouts.get(id);
    }
    const arms = [rollout.baseline, rollout.candidate].map(
      ({ number, users, score }) => `version ${number} served ${users} users and scored ${score?.toFixed(2)}`,
    );
    say(`  ${rollout.state}: ${arms.join(", ")}.`);
    return rollout;
  }

  try {
    await whetstone.promote(`triage@${(await whetstone.commit("triage", { file: example("triage.yaml") })).id}`);
    say(`1. ${firstUsers} simulated users try version 1.`);
    say(`  ${await traffic(firstUsers)} approve their answer, and the others correct it.`);

    say("2. The worker has its turn.");
    await tick();
    const [decision] = (await whetstone.improvements.decisions()).items;
    const run = decision?.run === undefined ? undefined : await whetstone.runs.get(decision.run);
    if (!decision?.rollout) return { decision, run };

    say(`3. New users meet the rollout of what it found in ${run?.calls} calls.`);
    const good = await untilEnded(decision.rollout);
    if (good.state !== "promoted") return { decision, run, good };

    say("4. Somebody rolls out a bad version.");
    const { settings } = (await whetstone.prompts.get("triage@1")).prompt;
    const version = await whetstone.commit("triage", { template: "Greet this customer warmly: {{text}}", settings });
    const bad = await untilEnded((await whetstone.startRollout("triage", version)).id);
    const served = await whetstone.served("triage");
    say(`Version ${served.version.number} is served.`);
    return { decision, run, good, bad, served };
  } finally {
    await whetstone.close();
  }
}
