import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { expectAccessible, markup, servedWhetstone, withBrowser } from "../../../tooling/testing/browser.js";
import { uiOf } from "./ui.js";

const open = withBrowser();

async function setUp(texts: string[], answer = () => "sales") {
  const clock = { now: Date.now() - 60_000 };
  const served = await servedWhetstone({ model: scriptedModel(answer), clock: () => clock.now++ });
  const { whetstone } = served;
  await whetstone.commit("p", "Route {{text}}");
  await whetstone.promote("p");
  const ids: string[] = [];
  for (const text of texts) {
    ids.push((await whetstone.execute("p", { text })).id);
    await whetstone.feedback(ids.at(-1) ?? "", { type: "USER_NEGATIVE", comment: "Wrong team" });
  }
  const answers = async () => (await whetstone.exportFeedback("p")).rows.flatMap(({ expected }) => expected || []);
  return { ...served, clock, ids, answers, review: `${served.url}/#/feedback/review` };
}

test("a double click and stray typing handle nothing unseen, and no correction is lost or replaced in silence", async () => {
  const { whetstone, review, ids, answers } = await setUp(["a1", "b2", "c3", "d4"]);
  const { page, see, field, button, link } = uiOf(await open(review));
  const other = uiOf(await open(review, { expectedErrors: /409/ }));
  await other.see("1 of 4 waiting");
  await field("The right answer").fill("billing");
  await link("Runs");
  await page.goBack();
  expect(await field("The right answer").inputValue()).toBe("billing");
  await field("The right answer").press("Control+Enter");
  await see("1 of 3 waiting");
  await page.keyboard.type("Please add a card");
  expect(await field("The right answer").inputValue()).toBe("Please add a card");
  await page.keyboard.press("Escape");
  await page.keyboard.type("Please add a card");
  await button("Save correction").dblclick({ delay: 150 });
  await see("1 of 2 waiting");
  expect(await answers()).toEqual(["Please add a card", "billing"]);

  await other.field("The right answer").fill("support");
  await other.press("Save correction");
  await other.see("They corrected it to: billing");
  await whetstone.feedback(ids[3] ?? "", { type: "USER_POSITIVE" });
  expect(await answers()).toContain("billing");
  await other.press("Replace theirs with mine");
  await other.see("Correction saved");
  expect(await answers()).toEqual(["support", "Please add a card"]);
  await whetstone.reviews.add({ target: { executionId: ids[3] ?? "" }, verdict: "correct", correction: "returns" });
  await other.page.getByRole("button", { name: "Reopen the last" }).click();
  await other.press("Save correction");
  await other.see("They corrected it to: returns");
});

test("a row can be removed, a draft's new variable hides none, and a review that makes no row says so", async () => {
  const { whetstone, url, review, ids, answers } = await setUp(["keep", "junk"]);
  for (const id of ids) await whetstone.feedback(id, { type: "USER_NEGATIVE", correction: `right ${ids.indexOf(id)}` });
  await whetstone.commit("p", "Route {{text}} in {{language}}");
  const { page, see, confirm, press } = uiOf(await open(`${url}/#/feedback/dataset`));
  await page.getByRole("row", { name: /junk/ }).getByRole("button", { name: "Remove" }).click();
  await confirm("Remove");
  await page.getByRole("heading", { name: "1 row" }).waitFor();
  expect(await answers()).toEqual(["right 0"]);

  await whetstone.promote("p@2");
  await page.goto(review);
  await press("Save correction");
  await see("it makes no row: the prompt needs “language”");
});

test("reviews count in no pattern and no rollout; a pattern opens, and errors have their place", async () => {
  let fails = false;
  const { whetstone, url, review, clock } = await setUp([markup, "b", "c"], () => {
    if (fails) throw new Error("The scripted model broke.");
    return "sales";
  });
  await whetstone.commit("p", "Sort {{text}}");
  const { id } = await whetstone.startRollout("p", 2);
  for (let user = 0; user < 20; user++) {
    const executionId = (await whetstone.execute("p", { text: "x" }, { user: `u${user}` })).id;
    await whetstone.flush();
    await whetstone.reviews.add({ target: { executionId }, verdict: "correct", correction: "billing" });
  }
  fails = true;
  await whetstone.execute("p", { text: "boom" }).catch(() => {});
  await whetstone.flush();

  const { page, see, link } = uiOf(await open(`${url}/#/feedback`));
  await see("wrong team");
  expect(await page.getByRole("link", { name: "See its answers" }).count()).toBe(1);
  await link("See its answers");
  await page.locator("td", { hasText: "<img" }).waitFor();
  expect(await page.locator("tbody tr").count()).toBe(3);
  await page.goto(review);
  await link("Errors");
  await see("The scripted model broke.");
  await see("1 of 1 waiting");
  await expectAccessible(page);

  clock.now += 2 * 3_600_000;
  expect(await whetstone.rollouts.check(id)).toMatchObject({
    users: 20,
    baseline: { score: 0.5 },
    candidate: { score: 0.5 },
  });
});
