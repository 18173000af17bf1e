import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { copyKinds } from "../../../../tooling/testing/copies.js";
import { publicData } from "../../../../tooling/testing/files.js";
import { readTable } from "../data/read-table.js";
import { tableOf } from "../data/table.js";
import { rowsOf, unitOf } from "../row.js";
import { familyOf, linkCopies } from "./link-copies.js";

type Item = Record<string, string | undefined>;

function linked(items: readonly Item[]) {
  const variables = Object.keys(items[0] ?? {}).filter((name) => name !== "expected");
  return linkCopies(rowsOf(tableOf(items), { variables, answersOptional: true }));
}
const unitsIn = (items: readonly Item[]) => new Set(linked(items).map(unitOf)).size;
const texts = (...all: string[]) => all.map((text) => ({ text }));

const ticket = "The parcel with my winter boots was left in the rain, and the box has fallen apart.";
const passage =
  "The lighthouse was built in 1874 from granite that barges brought down the estuary. Its keeper rowed ashore " +
  "twice a month, until a causeway reached the rock. The lamp burned paraffin, and could be seen for nineteen miles.";

describe("one message", () => {
  test.each([
    ["prefixes", `Re: ${ticket}`, `Fwd: RE: ${ticket}`],
    ["signatures", `Hello,\n${ticket}\nThanks, Ann`, `${ticket}\n--\nSent from my phone`],
    ["a quotation", `Any news?\n\n> ${ticket.replace(" left ", " left\n> ")}`],
    ["case and punctuation", ticket.toUpperCase().replace(",", " -")],
    ["typos", ticket.replace("winter", "wniter"), ticket.replace("fallen", "falen")],
    ["an added word", ticket.replace("apart", "apart completely")],
  ])("with %s has the shortest row as its original", (_, ...copies) => {
    const rows = linked(texts(ticket, ...copies));
    expect(new Set(rows.map(unitOf)).size).toBe(1);
    const [original, ...others] = rows.filter((row) => !row.original);
    expect([original?.key, others]).toEqual([familyOf(rows[0] as never), []]);
  });

  test.each([
    ["another order number", { text: `Order 4711: ${ticket}` }, { text: `Order 9020: ${ticket}` }],
    ["no spaces", { text: "我的包裹被雨淋湿了，箱子已经散架。" }, { text: "回复：我的包裹被雨淋湿了，箱子已经散架。" }],
    [
      "a prefix in its subject",
      { subject: "My boots are wet", text: ticket },
      { subject: "Re: My boots are wet", text: ticket },
    ],
    ["another sender", { from: "Ann Lee", text: ticket }, { from: "Bob", text: ticket }],
    [
      "two written replies",
      { text: ticket, expected: passage },
      { text: `Re: ${ticket}`, expected: `Sorry. ${passage}` },
    ],
  ])("with %s is one unit", (_, ...items) => {
    expect(unitsIn(items)).toBe(1);
  });

  test.each(Object.entries(copyKinds))("is found among the example's tickets as a %s copy", async (_, copy) => {
    const { records } = await readTable(
      fileURLToPath(new URL("../../../../apps/cli/example/tickets.csv", import.meta.url)),
    );
    const items = records.flatMap(({ values }, at) =>
      texts(...[0, 1].map((n) => copy(String(values.text), 2 * at + n))),
    );
    expect(unitsIn(items)).toBeGreaterThanOrEqual(records.length);
    expect(unitsIn(items)).toBeLessThan(1.01 * records.length);
    expect(linked(items.toReversed()).map(familyOf)).toEqual(linked(items).map(familyOf).toReversed());
  });
});

describe("distinct rows", () => {
  test.each([
    ["questions on a passage", ...texts(`${passage}\nWhen was it built?`, `${passage}\nWhat did it burn?`)],
    ["claims about a passage", { passage, claim: "It is of brick." }, { passage, claim: "It had a keeper." }],
    ["labels", { text: ticket, expected: "delivery" }, { text: `Solved: ${ticket}`, expected: "none" }],
    [
      "written answers",
      { text: `${passage} Summarise.`, expected: ticket },
      { text: `${passage} Translate.`, expected: passage },
    ],
    ["brackets", ...texts("not ( True and False ) or True is", "not True and ( False ) or True is")],
    ["a negation", ...texts("I do want a refund for the boots", "I do not want a refund for the boots")],
  ])("stay apart with other %s", (_, ...items) => {
    expect(unitsIn(items)).toBe(2);
  });

  test("stay apart in one template", () => {
    const items = Array.from({ length: 300 }, (_, at) => ({ text: `${passage} Entry ${at}. ${ticket}` }));
    expect(unitsIn(items)).toBe(300);
  });

  test("stay apart in GSM8K and XQuAD", { timeout: 120_000 }, async (context) => {
    const { records } = await readTable(publicData(context, "gsm8k/test.jsonl"));
    expect(unitsIn(texts(...records.map(({ values }) => String(values.question))))).toBe(records.length);

    type Paragraph = { context: string; qas: { question: string; answers: { text: string }[] }[] };
    const squad: { data: { paragraphs: Paragraph[] }[] } = JSON.parse(
      readFileSync(publicData(context, "xquad/xquad.en.json"), "utf8"),
    );
    const items = squad.data
      .flatMap(({ paragraphs }) => paragraphs)
      .flatMap(({ context, qas }) =>
        qas.map(({ question, answers }) => ({ context, question, expected: answers[0]?.text })),
      );
    // A few questions were written twice, with a slip in one.
    expect(linked(items).filter((row) => row.original).length).toBeLessThan(0.005 * items.length);
  });
});
