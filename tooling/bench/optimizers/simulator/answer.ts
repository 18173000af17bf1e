import { seededRandom } from "@x/core";
import type { Reading, ShownRow } from "./read-request.js";
import { pick, type World } from "./worlds.js";

/** The chance of a right answer with no help, and with the row's rule stated. */
const accuracy = { unaided: 0.35, stated: 0.95 };
/** The chance that a wrong rule is obeyed. */
const obedience = 0.9;
/** Every rule and example in a prompt takes this share off the chance, so that length is not free. */
const distraction = 0.002;
/** The share of rows whose luck is drawn anew for each prompt. The rest are as hard under one prompt as another. */
const unsteady = 0.25;

/** Labels a row. The same rules, examples and row give the same answer in any wording. */
export function answer(world: World, rules: ReadonlyMap<string, string>, reading: Reading, row: ShownRow): string {
  const right = rules.get(row.topic) as string;
  const examples = reading.rows.filter((each) => each !== row && each.labels.length > 0);
  const statements = [...new Set(reading.statements.map(({ topic, label }) => `${topic}: ${label}`))].sort();
  const ofPrompt = seededRandom(JSON.stringify([row.message, statements, examples.map((each) => each.message)]));
  const random = ofPrompt() < unsteady ? ofPrompt : seededRandom(row.message);
  const luck = random();
  const others = world.labels.filter((label) => label !== right);
  const mistake = pick(others, random);

  const stated = new Set(reading.statements.filter(({ topic }) => topic === row.topic).map(({ label }) => label));
  const followed = pick([...stated].sort(), random) as string | undefined;
  if (followed !== undefined && followed !== right && random() < obedience) return followed;

  const alike = examples.filter(({ topic, labels }) => topic === row.topic && labels[0] === right);
  // Each further example adds a third of what the one before it did, so examples never equal the rule.
  const shown = world.exampleEffect * 1.5 * (1 - 3 ** -alike.length);
  const known = followed === right || alike.some(({ message }) => message === row.message) ? 1 : shown;
  const chance = accuracy.unaided + known * (accuracy.stated - accuracy.unaided);
  return luck < chance * (1 - distraction * (statements.length + examples.length)) ? right : mistake;
}
