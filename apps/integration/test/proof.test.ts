import { type Model, scriptedModel } from "@x/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { madeUpTickets } from "../../../tooling/testing/copies.js";
import {
  improvableModel,
  labelledRows,
  labelOf,
  simulatedModel,
  simulatedPrompt,
} from "../../../tooling/testing/simulated.js";
import { createWhetstone } from "../src/index.js";

async function open(model: Model) {
  const whetstone = await createWhetstone({ model, db: ":memory:" });
  onTestFinished(() => whetstone.close());
  await whetstone.commit("colour", simulatedPrompt);
  return whetstone;
}

const withCopies = (rows: readonly { text: string; expected: string }[]) =>
  rows.flatMap((row) => ["", "Re: ", "Fwd: "].map((prefix) => ({ ...row, text: prefix + row.text })));
const tickets = madeUpTickets(300).map((text, at) => ({ text: `${text} <${at}>`, expected: labelOf(at) }));

describe("with every ticket there three times", () => {
  test("examples that help only on their twins are not better", async () => {
    const model = simulatedModel("twins", (row, { messages }) => {
      return row % 2 === 0 || messages.slice(0, -1).some(({ content }) => content.includes(`<${row}>`));
    });
    const result = await (await open(model)).improve("colour", {
      data: withCopies(tickets),
      optimizer: "knn-few-shot",
    });
    expect(result).toMatchObject({ verdict: "not-proven", lift: 0 });
    expect(result.warnings.join()).toMatch(/Near copies .* 600 rows; for example, row \d+ nearly repeats row \d+/);
  });

  test("a real gain is proven on as many tickets as without the copies, and earlier looks count", async () => {
    const whetstone = await open(improvableModel(2));
    const plain = await whetstone.improve("colour", { data: tickets, optimizer: "few-shot" });
    const copied = await whetstone.improve("colour", { data: withCopies(tickets), optimizer: "few-shot" });
    expect(plain).toMatchObject({ verdict: "better", look: 1 });
    expect(copied).toMatchObject({ rows: plain.rows, lift: plain.lift, look: 2 });
  });

  test("the intervals of evaluate and compare are no narrower", async () => {
    const whetstone = await open(improvableModel(2));
    const candidate = { ...simulatedPrompt, system: "Think of colours." };
    const widths = async (data: typeof tickets) =>
      [await whetstone.evaluate("colour", { data }), await whetstone.compare("colour", candidate, { data })].map(
        ({ interval: [lower, upper] }) => upper - lower,
      );
    expect(await widths(withCopies(tickets))).toEqual(
      (await widths(tickets)).map((width) => expect.closeTo(width, 1.7)),
    );
  });
});

describe("a customer outside the holdout whose rows the candidate breaks", () => {
  const small = labelledRows(300).map((row, at) => ({ ...row, customer: `c${at % 100}` }));
  const withLarge = (rows: number) => [
    ...small,
    ...labelledRows(rows, 1000).map((row) => ({ ...row, customer: "large" })),
  ];
  const breaking = () =>
    simulatedModel("breaks-large", (row, { messages }) =>
      row >= 1000 ? messages.length === 1 : messages.length > 1 || row % 4 > 0,
    );
  const options = { group: "customer", optimizer: "few-shot", promote: true };

  test("is refused before any call when it has 73% of the rows", async () => {
    const model = scriptedModel((request) => breaking().generate(request));
    await expect((await open(model)).improve("colour", { ...options, data: withLarge(811) })).rejects.toMatchObject({
      code: "TOO_FEW_ROWS",
      message: expect.stringContaining("73.0% of the rows are in 1 group"),
    });
    expect(model.requests).toEqual([]);
  });

  test("keeps the candidate from promotion when it has 25%", async () => {
    const alone = await (await open(breaking())).improve("colour", { ...options, data: small });
    expect(alone).toMatchObject({ verdict: "better", promoted: true });
    const result = await (await open(breaking())).improve("colour", { ...options, data: withLarge(100) });
    expect(result).toMatchObject({ lift: alone.lift, verdict: "not-proven", noWorse: false, promoted: false });
    expect(result.warnings.join()).toContain("25.0% of the rows are in 1 group");
  });
});

describe("the rows that a search saw", () => {
  async function searched() {
    const whetstone = await open(improvableModel(2));
    const found = await whetstone.improve("colour", { data: tickets, optimizer: "few-shot" });
    const { prompt } = await whetstone.prompts.get("colour@2");
    return { whetstone, found, prompt };
  }

  test("judge nothing in compare, on either side, and neither do their copies", async () => {
    const { whetstone, found } = await searched();
    const result = await whetstone.compare("colour@1", "colour@2", { data: tickets });
    expect(result).toMatchObject({ rows: found.rows, lift: found.lift });
    expect(result.warnings.join()).toContain(`${300 - found.rows} of the 300 rows`);
    expect((await whetstone.compare("colour@2", "colour@1", { data: withCopies(tickets) })).rows).toBe(3 * found.rows);
  });

  test("judge neither a copy of the version nor an edit of it, but any other prompt", async () => {
    const { whetstone, found, prompt } = await searched();
    const rowsFor = async (candidate: Parameters<typeof whetstone.compare>[1]) =>
      (await whetstone.compare("colour@1", candidate, { data: tickets })).rows;
    await whetstone.promote("colour@2");
    await whetstone.commit("colour", { ...prompt, examples: undefined, system: "Be brief." });
    expect([await rowsFor(prompt), await rowsFor("colour@3")]).toEqual([found.rows, found.rows]);
    expect(await rowsFor({ ...simulatedPrompt, system: "Think of colours." })).toBe(300);
  });

  test("are refused where there are no others, and named by evaluate", async () => {
    const whetstone = await open(improvableModel(2));
    await whetstone.improve("colour", { data: tickets, holdout: labelledRows(50, 1000), optimizer: "few-shot" });
    await expect(whetstone.compare("colour@1", "colour@2", { data: tickets })).rejects.toMatchObject({
      code: "TOO_FEW_ROWS",
    });
    const { warnings } = await whetstone.evaluate("colour@2", { data: tickets });
    expect(warnings.join()).toContain("300 of the 300 rows, or copies of them, were seen by the search");
  });
});
