// Fills a store with runs and rollouts in every state, for looking at the dashboard. The model and users are simulated.
import { fileURLToPath } from "node:url";
import { type Model, seededRandom } from "@x/core";
import { readTable } from "@x/evaluator";
import { createWhetstone } from "@x/integration";
import { addSamplePrompt } from "./sample-prompt.js";
import { simulateUsers } from "./simulated-users.js";

const example = (file: string) => fileURLToPath(new URL(`../../apps/cli/example/${file}`, import.meta.url));
const subjects = ["card", "transfer", "top_up", "refund", "cash_withdrawal", "direct_debit", "identity_check"];
const troubles = ["declined", "pending", "fee", "limit", "not_recognised", "reverted", "lost", "delay", "wrong_rate"];
const intents = subjects.flatMap((subject) => [...troubles, "twice", "help"].map((each) => `${subject}_${each}`));

type Rows = { text: string; expected: string }[];

/** It is right more often the longer the prompt is, and now and then fails. */
function simulatedModel(...sets: Rows[]): Model {
  const known = sets.flatMap((rows) => rows.map((row) => ({ ...row, rows })));
  return {
    id: "simulated:sample",
    async generate({ messages }) {
      const [whole, last] = [JSON.stringify(messages), messages.at(-1)?.content.trim() ?? ""];
      const row = known.find(({ text }) => last.endsWith(text));
      const luck = seededRandom(whole)();
      if (!row) return { text: `Route the message to the right team. Give ${Math.ceil(luck * 99)} seconds to it.` };
      if (luck < 0.004) throw new Error("The simulated model is overloaded.");
      const random = seededRandom(row.text);
      const right = 0.85 * random() + 0.15 * luck < Math.min(0.82, 0.56 + whole.length / 5000);
      return { text: right ? row.expected : (row.rows[Math.floor(random() * row.rows.length)]?.expected ?? "") };
    },
  };
}

export async function fillSampleStore(db: string): Promise<void> {
  const tickets = (await readTable(example("tickets.csv"))).records.map(({ values }) => values) as Rows;
  const questions = Array.from({ length: 770 }, (_, at) => ({
    text: at % 9 === 1 ? `لم تصل بطاقتي بعد، ما العمل؟ (${at})` : `A question about my account (${at})`,
    expected: intents[at % intents.length] as string,
  }));
  const clock = { now: Date.now() - 6 * 86_400_000 };
  const model = simulatedModel(tickets, questions);
  const whetstone = await createWhetstone({ db, model, embedder: "none", retries: 0, clock: () => clock.now++ });

  async function twoVersions(name: string) {
    await whetstone.commit(name, "Say what this is about.\n\nMessage: {{text}}");
    await whetstone.promote(name);
    return whetstone.commit(name, "Say which topic this is about.\nAnswer with one label.\n\nMessage: {{text}}");
  }
  for (const [name, pleased, fails] of [
    ["support/summary", [0.6, 0.72], 0.005],
    ["search/rewrite", [0.7, 0.7], 0.3],
  ] as const) {
    const started = await whetstone.startRollout(name, await twoVersions(name));
    await simulateUsers(whetstone, clock, started, { pleased, fails, rounds: 20, usersEach: 80 });
  }
  const latest = await twoVersions("bank/intent");
  await whetstone.evaluate("bank/intent", { data: questions });
  await whetstone.compare("bank/intent@1", "bank/intent@2", { data: questions });
  clock.now = Date.now() - 60 * 3_600_000;
  const crowd = { pleased: [0.7, 0.73], rounds: 30, usersEach: 50 } as const;
  await simulateUsers(whetstone, clock, await whetstone.startRollout("bank/intent", latest), crowd);

  clock.now = Date.now() - 600_000;
  await addSamplePrompt(
    whetstone,
    clock,
    tickets.map(({ text }) => text),
  );
  await whetstone.commit("triage", { file: example("triage.yaml") });
  await whetstone.promote("triage");
  const { version, run } = await whetstone.improve("triage", { data: tickets, budget: { calls: 1200 } });
  await whetstone.rollouts.propose("triage", version, { run, share: 0.2 });
  await whetstone.runs.start({ kind: "evaluate", prompt: "triage", data: tickets });
  await whetstone.close();
}
