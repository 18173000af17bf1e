import { type BudgetLimits, createBudget, type Model, WhetstoneError } from "@x/core";

/** `Infinity` passes: a limit may be lifted on purpose. */
export function checkCounts(counts: Readonly<Record<string, number>>, least = 0): void {
  for (const [name, count] of Object.entries(counts)) {
    if ((Number.isInteger(count) || count === Infinity) && count >= least) continue;
    throw new WhetstoneError("INVALID_ARGUMENT", `${name} must be a whole number of ${least} or more, not ${count}.`);
  }
}

/** Confidences are kept as logarithms, since a product of a thousand of them would round to 0. */
export function logOf(share: number, what: string): number {
  if (typeof share === "number" && share >= 0 && share <= 1) return Math.log(share);
  throw new WhetstoneError("INVALID_ARGUMENT", `${what} must be a number from 0 to 1, not ${share}.`);
}

/** A misspelt limit would otherwise be no limit. */
export function checkBudget(budget: BudgetLimits): void {
  const known = (key: string) => ["calls", "tokens", "cost"].includes(key);
  if (typeof budget !== "object" || budget === null || !Object.keys(budget).every(known)) {
    throw new WhetstoneError("INVALID_ARGUMENT", "A budget must be an object of calls, tokens and cost.", {
      hint: "Write, for example, { calls: 20 }.",
    });
  }
  createBudget(budget);
}

export function checkModel(model: Model | undefined): Model {
  if (typeof model?.generate === "function") return model;
  throw new WhetstoneError("INVALID_ARGUMENT", "This search asks a model, but has none.", {
    hint: "Give a Model, not its name, to search() or sample(). resolveModel of @x/models makes one from a name.",
  });
}

export function checkSchema(schema: unknown, what: string): void {
  if ("_zod" in Object(schema) && "safeParse" in Object(schema)) return;
  throw new WhetstoneError("INVALID_ARGUMENT", `${what} must be a schema of zod 4, such as z.object({ ... }).`);
}
