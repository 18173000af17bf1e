import { definePrompt, hashOf, type PromptStore, render, variablesOf } from "@x/core";
import { createRegistry, memoryPromptStore } from "@x/versioning";
import { describe, expect, test, vi } from "vitest";
import { onEachDatabase } from "./store-locations.js";

/** Every prompt store belongs here. Most of the contract is checked through the registry, which is how it is used. */
const stores: Record<string, () => Promise<PromptStore>> = {
  memory: async () => memoryPromptStore(),
  ...onEachDatabase("prompts"),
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

  describe("prompts", () => {
    test("details are checked, filter the list, and are no part of an id", async () => {
      const { store, registry, a } = await start();
      const details = { description: "Routes Tickets", tags: ["x", "y", "x"], metadata: { owner: "ops" } };
      expect((await registry.create("s/q", "a", details)).id).toBe(a);
      await fails(registry.create("s/q", "b"), "CONFLICT");
      await registry.setLabel("p", "live", a);
      const names = async (options = {}) => (await registry.list(options)).map(({ name }) => name);
      const filters = [
        { prefix: "s/" },
        { search: "ticket" },
        { tags: ["y"] },
        { metadata: { owner: "ops" } },
        { after: "p" },
      ];
      for (const filter of filters) expect(await names(filter)).toEqual(["s/q"]);
      for (const filter of [{ label: "live" }, { limit: 1 }]) expect(await names(filter)).toEqual(["p"]);

      await Promise.all([registry.update("p", { description: "d" }), registry.update("p", { tags: ["t"] })]);
      expect(await registry.info("p")).toMatchObject({ description: "d", tags: ["t"], head: { number: 4 } });
      await fails(registry.update("p", JSON.parse('{"name": "q"}')), "INVALID_ARGUMENT", '"name"');
      await fails(registry.update("p", { description: "d".repeat(70_000) }), "LIMIT_EXCEEDED");
      const strict = createRegistry({ store, metadataSchema: { required: ["owner"] } });
      await fails(strict.commit("p", "e", { metadata: {} }), "INVALID_ARGUMENT", "metadata.owner");
      await fails(
        registry.commit("p", { template: "e", outputSchema: { type: 1 } }),
        "INVALID_PROMPT",
        "outputSchema.type",
      );
      expect(await registry.log("p")).toHaveLength(4);
    });

    test("an archived prompt is hidden and closed, but served", async () => {
      const { registry, d } = await start();
      await registry.archive("p");
      expect([await registry.list(), await registry.list({ archived: true })]).toMatchObject([[], [{ name: "p" }]]);
      await fails(registry.commit("p", "e"), "INVALID_ARGUMENT", "archived");
      expect((await registry.get("p")).id).toBe(d);
      await registry.restore("p");
      expect((await registry.commit("p", "e")).number).toBe(5);
    });

    test("deleting removes what no other prompt shares, and numbers go on", async () => {
      const { store, registry, a } = await start();
      const [shared, own] = [await registry.commit("q", "a"), await registry.get("p")];
      await registry.update("p", { tags: ["t"] });
      await registry.setLabel("p", "live", a);
      await fails(registry.delete("p"), "CONFLICT", '"live"');
      expect(await registry.delete("p", { force: true })).toEqual({ at: 1_800_000_000_000, lastNumber: 4 });
      await fails(registry.get("p"), "NOT_FOUND", "was deleted");
      expect([await store.contents(own.contentHash), await registry.get("q")]).toEqual([undefined, shared]);
      expect(await registry.create("p", "new")).toMatchObject({ number: 5, parents: [] });
      await fails(registry.get("p@1"), "NOT_FOUND", "version 5 and no labels");
      expect((await registry.info("p")).tags).toEqual([]);
      await registry.delete("p");
      expect((await registry.commit("p", "newer")).number).toBe(6);
    });
  });

  describe("branches", () => {
    /** Saves five settings of "m" as lines far enough apart to merge. */
    async function fork() {
      const registry = createRegistry({ store: await open() });
      const textOf = (letters: string) => [...letters].map((letter, at) => `${at}${letter}`).join("\n\n");
      const save = (branch: string, letters: string) => registry.commit("m", textOf(letters), { branch });
      const holds = async (letters: string) =>
        expect((await registry.get("m")).prompt).toEqual(definePrompt(textOf(letters)));
      await save("main", "aaa");
      await registry.createBranch("m", "side");
      return { registry, save, holds };
    }

    test("a branch has its own head and log, and is fast-forwarded where it can be", async () => {
      const { registry, save } = await fork();
      const { id } = await save("side", "baa");
      expect((await registry.get("m@side")).id).toBe(id);
      expect(await registry.log("m", { branch: "main" })).toMatchObject([{ number: 1 }]);
      expect(await registry.log("m", { limit: 1 })).toMatchObject([{ number: 2 }]);
      expect(await registry.log("m", { before: 2 })).toMatchObject([{ number: 1 }]);
      await fails(save("sid", "caa"), "NOT_FOUND", '"side"');
      await fails(registry.createBranch("m", "side"), "CONFLICT");
      expect(await registry.merge("m", "side")).toMatchObject({ status: "fast-forward", version: { id } });
      expect((await registry.merge("m", "1")).status).toBe("up-to-date");
      await registry.deleteBranch("m", "side");
      await fails(registry.deleteBranch("m", "main"), "INVALID_ARGUMENT");
      expect(await registry.branches("m")).toEqual({ main: id });
    });

    test("a merge has two parents, and loses no commit made meanwhile", async () => {
      const { registry, save, holds } = await fork();
      for (let at = 0; at < 70; at++) await save("side", at % 2 ? "baa" : "caa");
      await registry.createBranch("m", "other");
      await Promise.all([save("main", "aba"), save("other", "aab")]);
      const results = await Promise.all([registry.merge("m", "side"), registry.merge("m", "other")]);
      expect(results).toMatchObject(Array(2).fill({ status: "merged", version: { parents: { length: 2 } } }));
      await holds("bbb");
    });

    test("a conflict stores nothing until it is resolved against the same head", async () => {
      const { registry, save, holds } = await fork();
      const [{ id }] = [await save("main", "baa"), await save("side", "cac")];
      expect(await registry.merge("m", "side")).toMatchObject({ status: "conflict", ours: id });
      expect(await registry.log("m")).toHaveLength(3);
      await save("main", "bba");
      const resolutions = { "sections.user.content:1": "ours" } as const;
      await fails(registry.merge("m", "side", { resolutions, expected: id }), "CONFLICT", "moved on");
      await registry.merge("m", "side", { resolutions });
      await holds("bbc");
    });

    test("histories that cross merge against both ancestors", async () => {
      const { registry, save, holds } = await fork();
      const [left, right] = [await save("main", "baa"), await save("side", "aab")];
      await registry.merge("m", right.id);
      await registry.merge("m", left.id, { into: "side" });
      // Against either ancestor alone, one of these two reversals would be lost.
      await save("main", "aab");
      await save("side", "baa");
      await registry.merge("m", "side");
      await holds("aaa");
    });

    test("crossed merges that settled a conflict differently conflict again", async () => {
      const { registry, save } = await fork();
      const [left, right] = [await save("main", "baa"), await save("side", "caa")];
      await registry.merge("m", right.id, { prefer: "ours" });
      await registry.merge("m", left.id, { into: "side", prefer: "ours" });
      expect((await registry.merge("m", "side")).status).toBe("conflict");
    });
  });

  describe("includes", () => {
    const including = (include: string) => ({
      sections: [
        { role: "system", content: "Help." },
        { include, role: "system" },
        { role: "user", content: "{{text}}" },
      ] as const,
    });

    test("included text is pinned, frozen and whole, and its variables are seen", async () => {
      const registry = createRegistry({ store: await open() });
      const policy = await registry.commit("policy", "Obey {region} law.");
      await registry.setLabel("policy", "live", policy.id);
      const { prompt } = await registry.commit("bot", including("policy@live"));
      expect(prompt.sections[1]).toMatchObject({
        frozen: true,
        included: [{ name: "policy", id: policy.id, ref: "live" }],
      });
      expect(variablesOf(prompt)).toEqual(["region", "text"]);
      expect(() => render(definePrompt(including("policy")))).toThrow("has yet to include");
      const sections = prompt.sections.map((section) => ({ ...section, content: "Edited" }));
      await fails(registry.commit("bot", { sections }), "INVALID_PROMPT", "not what policy@1 says");

      await registry.commit("outer", { sections: [{ include: "bot" }] });
      const next = await registry.commit("policy", "New rules.");
      expect(await registry.usedBy("policy")).toMatchObject([
        { name: "bot", via: [], outdated: false },
        { name: "outer", via: ["bot"], outdated: false },
      ]);
      await registry.setLabel("policy", "live", next.id);
      expect((await registry.usedBy("policy"))[0]).toMatchObject({
        pinned: policy.id,
        current: next.id,
        outdated: true,
      });
      await fails(registry.commit("policy", including("outer")), "INVALID_PROMPT", "policy → outer → bot → policy");
      await fails(registry.delete("bot"), "CONFLICT", '"outer"');

      await registry.delete("policy", { force: true });
      expect(render((await registry.get("bot")).prompt, { region: "EU", text: "Hi" })[0]?.content).toBe(
        "Help.\n\nObey EU law.",
      );
      await fails(registry.commit("bot", including("policy")), "NOT_FOUND", "cannot be included");
    });
  });

  describe("labels", () => {
    test("several moves are all made, or none", async () => {
      const { store, registry } = await start();
      const [a, b] = [await registry.commit("a", "A"), await registry.commit("b", "B")];
      const label = { kind: "label", ref: "production", at: 1 } as const;
      const first = { ...label, name: "a", to: a.id };
      expect(await store.moveAll([first, { ...label, name: "b", from: b.id }])).toBe(false);
      expect(await registry.labels("a")).toEqual({});
      expect(await store.moveAll([first, { ...label, name: "b", to: b.id }, { ...label, name: "b", from: b.id }])).toBe(
        true,
      );
      expect([await registry.labels("a"), await registry.history("b", "production")]).toMatchObject([
        { production: a.id },
        { length: 2 },
      ]);
    });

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
      const { store, registry, a, b, c } = await start();
      for (const id of [a, b, c]) await registry.setLabel("p", "production", id);
      // Neither moves until both have read.
      const { move } = store;
      const held: (() => void)[] = [];
      vi.spyOn(store, "move").mockImplementation(async (wanted) => {
        await new Promise<void>((go) => held.push(go) === 2 && held.map((release) => release()));
        return move(wanted);
      });
      await fails(Promise.all([registry.rollback("p"), registry.rollback("p")]), "CONFLICT");
      expect(await registry.labels("p")).toEqual({ production: b });
    });
  });
});
