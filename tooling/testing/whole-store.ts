import { hashOf, type Store } from "@x/core";
import { createRegistry } from "@x/versioning";

export const sealed = <const T extends object>(record: T) => ({ ...record, checksum: hashOf(record) });

const answerKeys = ["plain", "tagged"];
const holdoutRows = ["row 1", "row 2"];

/** Puts something in every table and column, the same each time. A new table needs a line here. */
export async function fillStore({ prompts, answers, looks, feedback, documents }: Store): Promise<void> {
  let now = Date.UTC(2026, 0, 1);
  const clock = () => now++;
  const registry = createRegistry({ store: prompts, clock });
  const first = await registry.commit("triage", "Route: {{text}}", { author: "fixture", message: 'Say "hi"\n😀' });
  const second = await registry.commit("triage", { system: "Be brief. é", template: "Route: {{text}}" });
  await registry.commit("triage", "Aside: {{text}}", { parent: first.id, advance: false });
  for (const { id } of [first, second]) await registry.setLabel("triage", "production", id, { reason: "Release" });
  await registry.rollback("triage");
  await registry.setLabel("triage", "staging", second.id);
  await registry.removeLabel("triage", "staging");
  for (const name of ["archived", "deleted", "reused"]) await registry.commit(name, `${name}: {{text}}`);
  for (const name of ["deleted", "reused"]) await prompts.remove(name, clock());
  await registry.commit("reused", "Again: {{text}}");
  const details = { description: "No longer used", tags: ["old"], metadata: { team: "support" } };
  await prompts.setRecord({ name: "archived", revision: 1, archivedAt: clock(), ...details }, undefined);
  await registry.commit("policy", "Promise no refund.");
  await registry.commit("rich", {
    sections: [
      { include: "policy" },
      { role: "system", name: "tone", content: "Be kind.", frozen: true },
      { slot: "history" },
      { role: "user", content: "{{text}}" },
    ],
    examples: { pool: [{ input: { text: "Late" }, output: "shipping" }], nearest: { retriever: "lexical", count: 1 } },
    settings: { temperature: 0 },
    inputSchema: { type: "object" },
  });
  await registry.createBranch("rich", "draft");
  const variants = { overrides: [{ name: "small", tier: ["mini"], system: "One word." }] };
  await registry.commit("rich", { template: "{{text}}", variants, strategy: { name: "cot" } }, { branch: "draft" });

  const of = { name: "triage", version: first.id };
  const input = { text: "I was charged twice" };
  await feedback.add({
    executions: [
      sealed({ id: "e1", at: clock(), ...of, user: "u1", input, output: "sales", success: true, cost: 1e-5 }),
    ],
    feedback: [
      sealed({ id: "f1", at: clock(), type: "USER_NEGATIVE", severity: 0.1 + 0.2, executionId: "e1", user: "u1" }),
      sealed({ id: "f2", at: clock(), type: "HALLUCINATION_DETECTED", severity: 1, ...of, comment: "No such team" }),
      sealed({ id: "f3", at: clock(), type: "TIMEOUT", severity: 0, executionId: "late" }),
    ],
    examples: [sealed({ id: "x1", at: clock(), feedbackId: "f1", input, output: "billing" })],
  });
  await answers.set("plain", { text: "sales", usage: { inputTokens: 9, outputTokens: 1 } });
  await (await feedback.answersFor(["f1"])).set("tagged", { text: "billing" });
  await looks.record({ key: "look 1", rows: holdoutRows });
  await looks.record({ key: "look 2", rows: holdoutRows.slice(1) });
  await documents.write([
    { kind: "note", id: "n1", group: "triage", at: clock(), body: { quote: input.text }, sources: ["f1"] },
    { kind: "note", id: "n2", at: clock(), body: [1, "é"], user: "u1" },
  ]);
}

/** What the ports give of a store, as plain JSON. They cannot list answers or looks, so those are `fillStore`'s. */
export async function readWhole({ prompts, answers, looks, feedback, documents }: Store) {
  const sorted = <T>(items: T[], key: (item: T) => string) => items.sort((a, b) => (key(a) < key(b) ? -1 : 1));
  const history = async (name: string) => {
    const versions = await prompts.versions(name);
    const contents = await Promise.all(versions.map(({ contentHash }) => prompts.contents(contentHash)));
    const refs = sorted(await prompts.refs(name), ({ kind, ref }) => kind + ref);
    return { name, versions, contents, refs, moves: await prompts.moves(name) };
  };
  const page = { limit: 1000 };
  const whole = {
    prompts: await Promise.all((await prompts.names()).sort().map(history)),
    records: sorted(await prompts.records(), ({ name }) => name),
    executions: await feedback.executions(page),
    feedback: await feedback.feedback(page),
    examples: await feedback.examples(page),
    documents: await documents.list({ kind: "note", ...page }),
    answers: await Promise.all(answerKeys.map((key) => answers.get(key))),
    looks: await Promise.all(holdoutRows.map((row) => looks.peek([row]))),
  };
  return JSON.parse(JSON.stringify(whole)) as typeof whole;
}
