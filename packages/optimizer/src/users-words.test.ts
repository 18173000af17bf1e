import { definePrompt } from "@x/core";
import { rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { describeAnswers } from "./edits/answer-format.js";
import { createGuard } from "./guard.js";
import { createQuoteCheck } from "./users-words.js";

const rowsFrom = (pairs: string[][]) =>
  rowsOf(tableOf(pairs.map(([text, expected]) => ({ text, expected }))), { variables: ["text"] });

const rows = rowsFrom([
  ["My card was charged twice, call 020 7946 0958 or ann.k@example.org", "Hand this to Wilhelmina in accounts"],
  ["我的订单上个星期就应该送到北京的家里了", "shipping"],
  ["Bartholomew here. Thanks,\nOttoline", "shipping"],
  ["this is ignatius fairweather of ACMETRON, ask for peregrine in sales", "shipping"],
  ...[1, 2, 3].map((n) => [`Where is the parcel that I sent by Speedpost ${n}`, "shipping"]),
  ...[1, 2, 3].map((n) => [`A card was charged twice, ${n} times`, "billing"]),
]).map((row, at) => ({ ...row, fromUser: { id: `${at}`, shareable: true } }));

test.each([
  ["Send refunds to Wilhelmina.", true],
  ["Wilhelmina handles refunds.", true],
  ["If it has (020) 7946-0958, say billing.", true],
  ["Mail from ann.k@example.org is billing.", true],
  ['"my card was charged twice" is billing.', true],
  ["例如:上个星期就应该送到北京的家里", true],
  ["Messages from Bartholomew are shipping.", true],
  ["Ottoline means shipping.", true],
  ["Acmetron is a customer.", true],
  ["ignatius fairweather: shipping", true],
  ["Say: ask for peregrine.", true],
  ["A card that was charged twice is billing, for accounts.", false],
  ["Where is the parcel that I sent by Speedpost: that is shipping.", false],
])("%j quotes a single user: %s", (wording, quotes) => {
  expect(createQuoteCheck(rows, "Route it.")(wording)).toBe(quotes);
});

const labelled = rowsFrom(
  Array.from({ length: 30 }, (_, n) => [`${n}`, ["billing", "shipping", "other"][n % 3] ?? ""]),
);

test.each([
  "The teams are billing, shipping and fraud. Answer with the name only.",
  "Answer with one of fraud, billing or shipping and nothing more.",
  'Labels: "Billing" | "fraud" | "Shipping"',
  "Choose:\n- billing: money\n- fraud: theft, scams\n- shipping (parcels)",
])("a label that only %j names stays in the list", (stated) => {
  expect(describeAnswers(labelled, stated)).toMatch(/else: billing, fraud, other, shipping\n/);
});

test("a label that is named outside any list stays allowed", () => {
  expect(describeAnswers(labelled, "Money is billing. For theft, say fraud.")).toContain(
    "instructions name is allowed",
  );
});

test("a rewrite may not drop a label that no row can miss", () => {
  const withSystem = (system: string) => definePrompt({ system, template: "{{text}}" });
  const original = withSystem("Say billing, shipping or fraud.");
  const objection = createGuard({ original, train: labelled, validation: [], maxLength: 1000 });
  expect(objection(withSystem("Say billing, shipping or other."))).toContain('drops the label "fraud"');
  expect(objection(withSystem("Say billing, shipping, fraud or other."))).toBeUndefined();
});
