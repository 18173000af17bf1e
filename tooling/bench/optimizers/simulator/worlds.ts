// The simulator is a fixed yardstick: changing a number in this folder voids every figure measured on it.
import { type Random, seededRandom, shuffled } from "@x/core";
import type { Labelled, Task } from "../task.js";

/** A simulated task. Each message is about one topic, and a hidden rule gives each topic its label. */
export interface World {
  readonly name: string;
  readonly purpose: string;
  /** Words that no framework uses in its own prompts. */
  readonly labels: readonly string[];
  /** The most frequent first. */
  readonly topics: readonly string[];
  /** The n-th topic comes up in proportion to 1 / n ** skew. */
  readonly skew: number;
  /** How much of a stated rule's effect one example of that rule has. */
  readonly exampleEffect: number;
  /** The chance that a failure shown with its right answer makes a reflection state its rule. */
  readonly insight: number;
}

const list = (text: string) => text.split(", ");

export const worlds: readonly World[] = [
  {
    name: "tickets",
    purpose: "Route the message to a support desk.",
    labels: list("amber, cobalt, jade, scarlet"),
    topics: list(
      "late parcel, double charge, locked account, broken screen, gift voucher, missing invoice, address change, " +
        "warranty claim",
    ),
    skew: 0.5,
    exampleEffect: 0.55,
    insight: 0.6,
  },
  {
    name: "expenses",
    purpose: "Book the expense to a ledger.",
    labels: list("birch, cedar, maple, rowan, willow"),
    topics: list(
      "taxi fare, hotel night, team lunch, train ticket, printer toner, conference pass, parking fine, phone bill, " +
        "visa fee, desk lamp, courier pickup, laundry service, flower delivery, museum entry",
    ),
    skew: 0.8,
    exampleEffect: 0.35,
    insight: 0.45,
  },
  {
    name: "repairs",
    purpose: "Assign the repair to a crew.",
    labels: list("falcon, heron, osprey, plover, raven, wren"),
    topics: list(
      "dripping tap, stuck lift, cold radiator, cracked window, blocked drain, loose tile, dead socket, noisy fan, " +
        "jammed gate, damp wall, torn carpet, faulty alarm, rusty railing, flickering bulb, leaking roof, " +
        "squeaky hinge, wasp nest, peeling paint, frozen pipe, fallen fence, smoking boiler, bent shutter",
    ),
    skew: 1,
    exampleEffect: 0.15,
    insight: 0.35,
  },
];

export const openers = list(
  "Please look at the, Quick note on the, I am writing about the, Any news on the, We still have the, " +
    "A colleague mentioned the",
);
export const closers = list(
  "from last week, at the north office, as discussed by phone, before the holidays, for our new tenant, " +
    "that came up on Monday, when you have time, in the old building",
);

export function instructionOf({ purpose, labels }: World): string {
  return `${purpose} Reply with one of: ${labels.join(", ")}.`;
}

/** The hidden rules, from topic to label. */
export function rulesOf({ name, topics, labels }: World): Map<string, string> {
  const order = shuffled(topics, seededRandom(name));
  return new Map(order.map((topic, at) => [topic, labels[at % labels.length] as string]));
}

export function pick<T>(items: readonly T[], random: Random): T {
  return items[Math.floor(random() * items.length)] as T;
}

/** Each seed draws new rows under the same rules. */
export function simulatedTask(world: World, seed: number): Task {
  const random = seededRandom(`${world.name} ${seed}`);
  const rules = rulesOf(world);
  const urn = world.topics.flatMap((topic, at) => Array<string>(Math.round(200 / (at + 1) ** world.skew)).fill(topic));
  const rows = Array.from({ length: 280 }, (_, at): Labelled => {
    const topic = pick(urn, random);
    const message = `${pick(openers, random)} ${topic} ${pick(closers, random)} (case ${1000 * (seed + 1) + at})`;
    return { message, label: rules.get(topic) as string };
  });
  return {
    name: world.name,
    instruction: instructionOf(world),
    kind: "labels",
    labels: world.labels,
    train: rows.slice(0, 120),
    validation: rows.slice(120, 180),
    holdout: rows.slice(180),
  };
}
