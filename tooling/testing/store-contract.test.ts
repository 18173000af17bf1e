import { join } from "node:path";
import { definePrompt, hashOf, type PromptStore } from "@x/core";
import { openStore } from "@x/store";
import { createRegistry, memoryPromptStore } from "@x/versioning";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tempFolder } from "./files.js";

/** Every prompt store belongs here. Most of the contract is checked through the registry, which is how it is used. */
const stores: Record<string, () => Promise<PromptStore>> = {
  memory: async () => memoryPromptStore(),
  SQLite: async () => {
    const store = await openStore(join(tempFolder(), "store.db"));
    onTestFinished(store.close);
    return store.prompts;
  },
};

describe.each(Object.entries(stores))("%s", (_, open) => {
  /** A registry in which the prompt "p" has versions 1 to 4, with the ids a to d. */
  async function start() {
    const store = await open();
    const registry = createRegistry({ store, clock: () => 1_800_000_000_000 });
    const save = async (text: string) => (await registry.commit("p", text)).id;
    return { store, registry, a: await save("a"), b: await save("b"), c: await save("c"), d: await save("d") };
  }
  const fails = (call: Promise<unknown>, code: string, words = "") =>
    expect(call).rejects.toMatchObject({ code, message: expect.stringContaining(words) });

  describe("versions", () => {
    test("a commit follows the head, and reads back whole and frozen", async () => {
      const { registry, d } = await start();
      const prompt = definePrompt({ template: "{{x}} \0 \ud800", examples: [{ input: { x: [1] }, output: "y" }] });
      const version = await registry.commit("p", prompt, { message: "It's new", author: "ci" });
      expect(version).toEqual({
        ...{ name: "p", number: 5, parents: [d], prompt, message: "It's new", author: "ci" },
        ...{ id: hashOf({ prompt, parents: [d] }), contentHash: hashOf(prompt), createdAt: 1_800_000_000_000 },
      });
      expect(await registry.get("p")).toEqual(version);
      expect(Object.isFrozen((await registry.get("p")).prompt.sections)).toBe(true);
    });

    test("the head's contents make no version, but an older version's do", async () => {
      const { registry, d } = await start();
      expect((await registry.commit("p", { messages: [{ content: "d", role: "user" }] })).id).toBe(d);
      expect(await registry.history("p")).toHaveLength(4);
      expect((await registry.commit("p", "a")).number).toBe(5);
    });

    test("saves at once lose nothing and form one line", async () => {
      const registry = createRegistry({ store: await open() });
      const saved = await Promise.all(Array.from({ length: 20 }, (_, at) => registry.commit("p", `text ${at}`)));
      const log = await registry.log("p");
      expect(log.map(({ id }) => id).sort()).toEqual(saved.map(({ id }) => id).sort());
      expect(log.map(({ parents }) => parents[0])).toEqual([...log.slice(1).map(({ id }) => id), undefined]);
      expect(log[0]).toMatchObject({ number: 20, branches: ["main"] });
    });

    test("a candidate is stored once and moves nothing until main is fast-forwarded", async () => {
      const { registry, a, d } = await start();
      const keep = (text: string, parent: string) => registry.commit("p", text, { parent, advance: false });
      const [candidate, again] = await Promise.all([keep("e", d), keep("e", d)]);
      expect(again).toEqual(candidate);
      expect((await keep("d", d)).id).toBe(d);
      expect((await registry.log("p")).slice(0, 2).map(({ branches }) => branches)).toEqual([[], ["main"]]);

      expect(await registry.fastForward("p", (await keep("aside", a)).id)).toBe(false);
      expect(await registry.fastForward("p", a)).toBe(false);
      const { id } = await keep("f", candidate.id);
      expect([await registry.fastForward("p", id), await registry.fastForward("p", id)]).toEqual([true, true]);
      expect((await registry.history("p"))[0]).toMatchObject({ kind: "branch", ref: "main", from: d, to: id });
    });

    test("a commit onto a parent that is no longer the head stores nothing", async () => {
      const { registry, a, d } = await start();
      await fails(registry.commit("p", "e", { parent: a }), "CONFLICT", "version 4");
      await fails(registry.commit("p", "e", { parent: "abcdef" }), "NOT_FOUND");
      const version = await registry.commit("p", "e", { parent: d });
      expect(version.number).toBe(5);
      expect(await registry.commit("p", "e", { parent: d })).toEqual(version);
    });

    test("a long prompt is kept, and only get loads it", async () => {
      const { store, registry } = await start();
      const { id, prompt } = await registry.commit("p", "long ".repeat(400_000));
      const contents = vi.spyOn(store, "contents");
      await registry.log("p");
      await registry.setLabel("p", "production", id);
      await registry.commit("p", "short");
      expect(contents).not.toHaveBeenCalled();
      expect((await registry.get("p@production")).prompt).toEqual(prompt);
    });

    test("changing a result changes nothing stored", async () => {
      const { registry, c } = await start();
      ((await registry.get("p")).parents as string[]).pop();
      expect((await registry.get("p")).parents).toEqual([c]);
    });
  });

  describe("names", () => {
    test.each(["team/triage", "振り分け", "it's 100%_", "__proto__", "P"])("%s is a name and a label", async (name) => {
      const { registry, a } = await start();
      expect(await registry.commit(name, "a")).toMatchObject({ name, number: 1, id: a });
      await registry.setLabel(name, name, a);
      expect((await registry.get(`${name}@${name}`)).name).toBe(name);
      expect(Object.entries(await registry.labels(name))).toEqual([[name, a]]);
      expect(await registry.labels("p")).toEqual({});
    });

    test("accents match however they are composed, and bad names are refused", async () => {
      const { registry, a } = await start();
      await registry.commit("cafe\u0301", "a");
      expect((await registry.get("caf\u00e9")).id).toBe(a);
      for (const name of ["", "a@b", "a\nb", " a", "\ud800"]) {
        await fails(registry.commit(name, "a"), "INVALID_ARGUMENT");
        await fails(registry.setLabel("p", name, a), "INVALID_ARGUMENT");
      }
      await fails(registry.commit("n".repeat(256), "a"), "LIMIT_EXCEEDED");
    });

    test("version 3 and the label 3 are never confused", async () => {
      const { registry, a, c } = await start();
      expect((await registry.get("p@3")).id).toBe(c);
      await registry.setLabel("p", "3", a);
      await fails(registry.get("p@3"), "INVALID_ARGUMENT", "both a label");
      expect((await registry.get({ name: "p", label: "3" })).id).toBe(a);
      expect((await registry.get({ name: "p", number: 3 })).id).toBe(c);
      await fails(registry.get({ name: "p", label: "3", number: 3 }), "INVALID_ARGUMENT");
    });

    test("an id may be cut to a unique start of six characters", async () => {
      const { store, registry, b } = await start();
      expect((await registry.get(`p@${b.slice(0, 6).toUpperCase()}`)).id).toBe(b);
      await fails(registry.get({ name: "p", id: b.slice(0, 5) }), "NOT_FOUND");
      await store.addVersion({ ...(await registry.get("p")), id: b.slice(0, 6).padEnd(64, "f") });
      await fails(registry.get(`p@${b.slice(0, 6)}`), "INVALID_ARGUMENT", "Several ids");
    });

    test("what is not found is answered with what exists", async () => {
      const { registry, a } = await start();
      await registry.setLabel("p", "staging", a);
      await fails(registry.get("q"), "NOT_FOUND", 'has "p"');
      await fails(registry.log("q"), "NOT_FOUND", 'has "p"');
      await fails(registry.get("p@9"), "NOT_FOUND", 'versions 1 to 4 and these labels: "staging"');
    });
  });

  describe("labels", () => {
    test("moves are compared, swapped and logged", async () => {
      const { registry, a, b, c } = await start();
      const first = await registry.setLabel("p", "live", a, { expected: null, reason: "launch", author: "ci" });
      expect(await registry.setLabel("p", "live", a)).toMatchObject({ from: a, to: a });
      await fails(registry.setLabel("p", "live", b, { expected: null }), "CONFLICT");
      const race = [b, c].map((id) => registry.setLabel("p", "live", id, { expected: a }));
      const won = (await Promise.allSettled(race)).flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
      expect(won).toHaveLength(1);
      expect(await registry.history("p", "live")).toEqual([...won, first]);
    });

    test("a removed label is served no more, and a rollback restores it", async () => {
      const { registry, a } = await start();
      await registry.setLabel("p", "production", a);
      await registry.get("p@production");
      await registry.removeLabel("p", "production");
      await fails(registry.get("p@production"), "NOT_FOUND", "no labels");
      await fails(registry.removeLabel("p", "production"), "NOT_FOUND");
      expect(await registry.rollback("p")).toMatchObject({ from: undefined, to: a });
    });

    test("a label named main is not the branch", async () => {
      const { registry, a, d } = await start();
      await registry.setLabel("p", "main", a);
      expect((await registry.get("p")).id).toBe(d);
      expect(await registry.history("p", "main")).toHaveLength(1);
    });

    test("each rollback goes further back, and never to what was rolled back", async () => {
      const { registry, a, b, c, d } = await start();
      const back = async (to?: string) => (await registry.rollback("p", { to })).to;
      await fails(back(), "NOT_FOUND", '"production"');
      for (const id of [a, b, c]) await registry.setLabel("p", "production", id);
      expect(await back()).toBe(b);
      await registry.setLabel("p", "production", d);
      expect([await back(), await back()]).toEqual([b, a]);
      await fails(back(), "NOT_FOUND", "no earlier version");
      expect(await registry.history("p", "production")).toHaveLength(7);

      for (const id of [b, c, d]) await registry.setLabel("p", "production", id);
      expect([await back(b), await back()]).toEqual([b, a]);
      await registry.setLabel("p", "production", d);
      expect([await back(c), await back()]).toEqual([c, a]);
    });

    test("two rollbacks at once go back one step", async () => {
      const { registry, a, b, c } = await start();
      for (const id of [a, b, c]) await registry.setLabel("p", "production", id);
      await Promise.all([registry.rollback("p"), fails(registry.rollback("p"), "CONFLICT")]);
      expect(await registry.labels("p")).toEqual({ production: b });
    });
  });
});
