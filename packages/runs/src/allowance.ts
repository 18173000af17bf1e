import { createBudget, type Spend, WhetstoneError } from "@x/core";
import type { RunsContext } from "./context.js";
import type { Heartbeat } from "./heartbeat.js";
import type { Allowance } from "./hooks.js";
import { changeRun, isHeldBy, type RunRecord } from "./record.js";

const measures = ["calls", "tokens", "cost"] as const;
const each = (value: (measure: keyof Spend) => number): Spend => ({
  calls: value("calls"),
  tokens: value("tokens"),
  cost: value("cost"),
});
const nothing = each(() => 0);
const chargedTo = (run: RunRecord) => each((measure) => run[measure] ?? 0);
const charging = (run: RunRecord, amount: Spend) => {
  const total = each((measure) => Math.max(0, chargedTo(run)[measure] + amount[measure]));
  return { ...total, cost: run.cost === null ? null : total.cost };
};

/** What a call may spend is charged before the call is sent, so neither a death nor several workers at once can overspend. */
export function openAllowance(context: RunsContext, run: RunRecord, heartbeat: Heartbeat): Allowance {
  const limit = each((measure) => run.budget?.[measure] ?? Infinity);
  const start = each((measure) => Math.max(0, limit[measure] - chargedTo(run)[measure]));
  const budget = createBudget(start);
  // Charging ahead saves writes. It is what a death wastes, so it stays small beside the budget.
  const ahead = { ...nothing, calls: Math.min(16, Math.floor(limit.calls / 100)) };
  let charged = nothing;
  let drawing: Promise<void> | undefined;

  const isLimited = (measure: keyof Spend) => limit[measure] !== Infinity;
  /** With what calls under way have reserved. */
  const used = (measure: keyof Spend) =>
    isLimited(measure) ? start[measure] - budget.remaining[measure] : budget.spent[measure];
  const owed = () => each((measure) => Math.max(0, used(measure) - charged[measure]));
  const isShort = (need: Spend) => measures.some((measure) => isLimited(measure) && need[measure] > 1e-12);

  async function draw(need: Spend): Promise<void> {
    let drawn: Spend | undefined;
    await changeRun(context, run.id, (latest) => {
      const left = each((measure) => limit[measure] - chargedTo(latest)[measure]);
      if (measures.some((measure) => need[measure] > left[measure] + 1e-9)) {
        throw new WhetstoneError("BUDGET_EXHAUSTED", "The run's budget is used up.");
      }
      const isOurs = isHeldBy(latest, run.lease?.holder);
      drawn = isOurs ? each((measure) => Math.min(left[measure], need[measure] + ahead[measure])) : undefined;
      return drawn && charging(latest, drawn);
    });
    if (!drawn) throw new WhetstoneError("STORE_FAILED", "The run has ended or passed to another worker.");
    const { calls, tokens, cost } = drawn;
    charged = { calls: charged.calls + calls, tokens: charged.tokens + tokens, cost: charged.cost + cost };
  }

  return {
    budget,
    guard: (model) => ({
      id: model.id,
      endpoint: model.endpoint,
      price: model.price,
      concurrency: model.concurrency,
      load: model.load?.bind(model),
      async generate(request, options) {
        while (isShort(owed())) {
          drawing ??= draw(owed()).finally(() => {
            drawing = undefined;
          });
          await drawing;
        }
        heartbeat.check();
        heartbeat.signal.throwIfAborted();
        return model.generate(request, options);
      },
    }),
    async settle() {
      await drawing?.catch(() => {});
      // A call that could not be charged was never sent, though the local budget counts it.
      const spent = each((measure) => Math.min(used(measure), isLimited(measure) ? charged[measure] : Infinity));
      const difference = each((measure) => spent[measure] - charged[measure]);
      charged = spent;
      await changeRun(context, run.id, (latest) => charging(latest, difference));
    },
  };
}
