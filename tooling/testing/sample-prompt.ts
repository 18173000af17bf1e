// A prompt with branches, labels and a month of feedback, for looking at the dashboard. The traffic is simulated.
import { seededRandom } from "@x/core";
import type { Whetstone } from "@x/integration";

const day = 86_400_000;
const name = "assistant/reply";
const faults = [
  { type: "USER_NEGATIVE", comment: "Sent to the wrong team" },
  { type: "USER_NEGATIVE", comment: "Sent to the wrong team" },
  { type: "USER_NEGATIVE", correction: "shipping" },
  { type: "USER_NEGATIVE" },
  { type: "HALLUCINATION_DETECTED", comment: "Order 1042 does not exist" },
  { type: "AMBIGUOUS_OUTPUT", comment: "الجواب غير واضح" },
] as const;

export async function addSamplePrompt(whetstone: Whetstone, clock: { now: number }, texts: readonly string[]) {
  const end = clock.now;
  clock.now -= 30 * day;
  const { prompts } = whetstone;
  const prompt = (system: string, temperature = 0) => ({
    system: `You route a shop's support tickets.\n${system}`,
    template: "Ticket: {{text}}",
    settings: { temperature },
  });
  const about = { description: "Names the team that should answer a ticket", tags: ["support"] };
  await prompts.commit(name, prompt("Name the right team."), { message: "First version", ...about });
  await whetstone.promote(name);
  await prompts.createBranch(name, "warmer");
  await prompts.commit(name, prompt("Name the right team.", 0.3), { branch: "warmer", message: "Vary the wording" });
  await prompts.commit(name, prompt("Name one team: billing, shipping or sales."), { message: "List the teams" });
  await prompts.merge(name, "warmer");
  await whetstone.promote(name, { reason: "Fewer tickets go astray" });
  const { id: version } = await prompts.get(name);
  const examples = [{ input: { text: "I was charged twice." }, output: "billing" }];
  const last = prompt("Answer with exactly one word: billing, shipping, returns or sales.", 0.2);
  await prompts.commit(name, { ...last, examples }, { advance: false, message: "Add an example" });
  await prompts.commit(name, last, { message: "Add the returns team" });
  await whetstone.promote(name, { label: "staging" });

  const random = seededRandom(name);
  const executions = Array.from({ length: 1500 }, (_, n) => ({
    id: `sample-${n}`,
    at: Math.floor(end - random() * 29 * day),
    name,
    version,
    user: `user-${n % 400}`,
    input: { text: texts[n % texts.length] },
    output: n % 3 ? "billing" : "sales",
    latencyMs: 300 + 400 * random(),
  }));
  const feedback = executions.slice(0, 900).map(({ id, at }) => {
    const fault = faults[Math.floor(random() * 24)];
    return { executionId: id, at, ...(fault ?? ({ type: "USER_POSITIVE" } as const)) };
  });
  await whetstone.records.addBatch({ executions, feedback });
  clock.now = end;
}
