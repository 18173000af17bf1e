import { counted, percent, points } from "@x/core";
import type { ImproveEstimate, ImproveResult } from "@x/integration";
import type { DataFlags } from "../flags.js";
import { dataOptions, withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import {
  changedRows,
  colouredDiff,
  comparisonJson,
  failureOf,
  scoreLines,
  usageLine,
  verdictLine,
} from "../print/comparison.js";
import { dashboardLines } from "../print/dashboard.js";
import { estimateLines } from "../print/estimate.js";
import { shellWord, shortId } from "../print/text.js";
import type { Given } from "../project/with-suite.js";
import { oneOfSuite } from "../project/with-suite.js";
import { promptSource } from "../prompt-source.js";
import { prepareReport } from "../report.js";

interface Flags extends DataFlags {
  readonly holdout?: string;
  readonly optimizer?: string;
  readonly criteria?: string;
  readonly traces?: string;
  readonly rewriterModel?: string;
  readonly maxLength?: number;
  readonly target?: number;
  readonly patience?: number;
  readonly proof?: "full" | "sequential";
  readonly margin?: number;
  readonly by?: string[];
  readonly keep?: string[];
  readonly dryRun?: boolean;
  readonly name?: string;
  readonly promote?: boolean;
}

export async function run(named: string | undefined, given: Given<Flags>): Promise<Outcome> {
  const { prompt, flags } = await oneOfSuite<Flags>(named, given);
  const { holdout, optimizer, criteria, traces, rewriterModel: rewriter, margin, by, keep, name, promote } = flags;
  const bounds = { maxLength: flags.maxLength, target: flags.target, patience: flags.patience, proof: flags.proof };
  const options = { holdout, optimizer, criteria, traces, rewriter, margin, by, keep, name, promote, ...bounds };
  const report = await prepareReport(flags, [prompt, holdout, traces]);
  if (flags.dryRun) {
    const estimate = await withWhetstone(flags, (whetstone, status) => {
      if (flags.out || flags.report || flags.failOn) {
        status.warn("A dry run writes no report and checks no --fail-on condition.");
      }
      return whetstone.estimate(promptSource(prompt), { ...dataOptions(flags, status), ...options });
    });
    return { json: estimate, text: [...estimateLines(estimate), ...savingLines(estimate, flags)].join("\n") };
  }
  const result = await report.perform((whetstone, status) =>
    whetstone.improve(promptSource(prompt), { ...dataOptions(flags, status), ...options }),
  );
  const changes = [
    colouredDiff(result.diff),
    "",
    ...changedRows("Fixed", result.fixed),
    ...changedRows("Broke", result.broken),
    "",
  ];
  const lines = [
    ...(result.diff ? changes : []),
    `On ${counted(result.rows, "holdout row")} that the search never saw${result.stoppedEarly ? `, after which the other ${result.stoppedEarly.of - result.rows} were not needed` : ""}:`,
    ...scoreLines(result),
    ...baselineLines(result),
    "",
    verdictLine(result),
    ...notes(result),
    usageLine(result),
    ...dashboardLines(result.run, flags),
  ];
  const history = result.history.map(({ prompt: _, ...entry }) => entry);
  return report.finish(result, {
    json: { ...comparisonJson(result), history },
    text: lines.join("\n"),
    failure: failureOf(result),
  });
}

function baselineLines({ baselines }: ImproveResult): string[] {
  if (!baselines) return [];
  const {
    majority,
    nearestNeighbour,
    regression,
    lead: { over, lift, interval },
  } = baselines;
  const name = {
    majority: "the majority label",
    nearestNeighbour: "the nearest neighbour's label",
    regression: "the regression",
  }[over];
  const lead = `${points(lift)} points, 95% interval ${points(interval[0])} to ${points(interval[1])}`;
  const standing = lift > 0 ? "is not proven better than" : "is no better than";
  return [
    `With no language model: majority label ${percent(majority.score)}, nearest neighbour's label ${percent(nearestNeighbour.score)}${regression ? `, regression ${percent(regression.score)}` : ""}.`,
    interval[0] > 0
      ? `The candidate beats the best of these (${lead}).`
      : `The candidate ${standing} ${name} (${lead}), which costs far less to run.`,
  ];
}

function notes({
  name,
  version,
  baselineVersion,
  verdict,
  noWorse,
  promoted,
  gates,
  look = 1,
}: ImproveResult): string[] {
  if (version === baselineVersion) return [];
  const ref = shellWord(`${name}@${shortId(version)}`);
  const shipping = gates?.some(({ failure }) => failure) ? "To ship it although a gate failed" : "To ship it";
  const offer = verdict === "mixed" ? "If you accept that loss" : (verdict === "better" || noWorse) && shipping;
  const ship = offer ? ` ${offer}: whetstone promote ${ref}` : "";
  return [
    ...(look > 1 ? [`This was look ${look} at these holdout rows, so the interval is wider than at the first.`] : []),
    promoted
      ? `${ref} is now in production. To undo: whetstone rollback ${shellWord(name)}`
      : `Stored as ${ref}.${ship}`,
  ];
}

function savingLines({ fewestForProof, calls }: ImproveEstimate, { proof }: Flags): string[] {
  if (fewestForProof === undefined) return [];
  const way = proof === "sequential" ? "The sequential proof" : "--proof sequential";
  return [
    `${way} ends after ${fewestForProof} calls on a very large gain, and so could save ${counted(calls.proof - fewestForProof, "call")}.`,
  ];
}
