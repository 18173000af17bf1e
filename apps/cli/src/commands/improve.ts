import { counted, percent, points, WhetstoneError } from "@x/core";
import type { ImproveEstimate, ImproveResult, SearchedForPeople } from "@x/integration";
import type { DataFlags } from "../flags.js";
import { dataOptions, withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { judgeCommand, judgingOffer, refOf } from "../print/blind-test.js";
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
import { failureLines } from "../print/failures.js";
import { duration, shellWord, shortId } from "../print/text.js";
import type { Given } from "../project/with-suite.js";
import { oneOfSuite } from "../project/with-suite.js";
import { promptSource } from "../prompt-source.js";
import { prepareReport } from "../report.js";

interface Flags extends DataFlags {
  readonly holdout?: string;
  readonly inputs?: string;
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
  readonly write?: boolean;
  readonly candidateModel?: string;
  readonly candidateBaseUrl?: string;
}

export async function run(named: string[], given: Given<Flags>): Promise<Outcome> {
  const { prompts, flags } = await oneOfSuite<Flags>(named, given, true);
  const sources = prompts.map(promptSource);
  const { write, candidateModel, candidateBaseUrl } = flags;
  const { holdout, optimizer, criteria, traces, rewriterModel: rewriter, margin, by, keep, name, promote } = flags;
  const bounds = { maxLength: flags.maxLength, target: flags.target, patience: flags.patience, proof: flags.proof };
  const options = {
    holdout,
    optimizer,
    criteria,
    traces,
    rewriter,
    margin,
    by,
    keep,
    name,
    promote,
    write,
    candidateModel,
    candidateBaseUrl,
    ...bounds,
  };
  const { inputs } = flags;
  if (inputs !== undefined) {
    if (flags.dryRun || flags.out || flags.report || sources.length > 1) {
      const problem = "With --inputs there is one prompt and no proof yet, so no --dry-run, --out or --report.";
      throw new WhetstoneError("INVALID_ARGUMENT", problem);
    }
    const found = await withWhetstone(flags, (whetstone, status) =>
      whetstone.improve(sources[0] ?? "", { ...dataOptions(flags, status), ...options, inputs }),
    );
    return waitingOutcome(found, flags);
  }
  const report = await prepareReport(flags, [...prompts, holdout, traces]);
  if (flags.dryRun) {
    const estimate = await withWhetstone(flags, (whetstone, status) => {
      if (flags.out || flags.report || flags.failOn) {
        status.warn("A dry run writes no report and checks no --fail-on condition.");
      }
      return whetstone.estimate(sources, { ...dataOptions(flags, status), ...options });
    });
    return { json: estimate, text: [...estimateLines(estimate), ...savingLines(estimate, flags)].join("\n") };
  }
  const result = await report.perform((whetstone, status) =>
    whetstone.improve(sources, { ...dataOptions(flags, status), ...options }),
  );
  const changes = [
    colouredDiff(result.diff),
    "",
    ...changedRows("Fixed", result.fixed),
    ...changedRows("Broke", result.broken),
    "",
  ];
  const isUnchanged = !result.diff && !result.candidateModel && !result.withheld && !result.doubt;
  const lines = [
    ...(result.diff ? changes : []),
    `On ${counted(result.rows, "holdout row")} that the search never saw${result.stoppedEarly ? `, after which the other ${result.stoppedEarly.of - result.rows} were not needed` : ""}:`,
    ...(isUnchanged
      ? [`  the prompt scores ${percent(result.baseline)}`, ...failureLines(result)]
      : scoreLines(result)),
    ...baselineLines(result),
    "",
    isUnchanged ? unchangedLine(result) : verdictLine(result),
    ...(Object.keys(result.versions).length === 1 && result.version !== result.baselineVersion
      ? judgingOffer(
          result,
          [result.baselineVersion, result.version].map((id) => `${result.name}@${shortId(id)}`),
          flags,
        )
      : []),
    ...movingLines(result),
    ...notes(result),
    ...writingLines(result),
    usageLine({ ...result, model: [result.model, result.candidateModel ?? []].flat().join(" -> ") }),
    ...dashboardLines(result.run, flags),
  ];
  const history = result.history.map(({ prompt: _, beside: __, ...entry }) => entry);
  return report.finish(result, {
    json: { ...comparisonJson(result), history },
    text: lines.join("\n"),
    failure:
      failureOf(result) ??
      (result.unwritten && `${result.unwritten} The candidate is stored, and whetstone show prints it.`),
  });
}

function waitingOutcome(result: SearchedForPeople, flags: Flags): Outcome {
  const { blindTest, diff, split } = result;
  const waiting = blindTest && [
    colouredDiff(diff),
    "",
    `The search used all ${counted(split.train + split.validation, "row")}, so nothing is proven yet.`,
    `Stored as ${refOf(blindTest.candidate)}. Its proof waits for people, on ${counted(blindTest.inputs, "input")}, in the dashboard or here:`,
    `  ${judgeCommand([blindTest.id], flags)}`,
  ];
  const history = result.history.map(({ prompt: _, beside: __, ...entry }) => entry);
  return {
    json: { ...result, history },
    text: [...(waiting ?? ["There is nothing to judge."]), usageLine(result)].join("\n"),
  };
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
    ...(nearestNeighbour.retriever === "lexical"
      ? ["These compared the texts by their words. With --embedder they may score much higher."]
      : []),
  ];
}

function unchangedLine({ history, split }: ImproveResult): string {
  const tried = counted(Math.max(0, history.filter(({ rejected }) => !rejected).length - 1), "candidate");
  const rows = counted(split.validation, "row");
  return `Verdict: not-proven. The search tried ${tried}, and none beat the prompt on the ${rows} kept for choosing.`;
}

function notes({
  name,
  version,
  baselineVersion,
  versions,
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
    ...(Object.keys(versions).length > 1
      ? [
          `The set is ${Object.entries(versions)
            .map(([each, id]) => shellWord(`${each}@${shortId(id)}`))
            .join(", ")}. It is promoted and rolled back as one.`,
        ]
      : []),
    promoted
      ? `${ref} is now in production. To undo: whetstone rollback ${shellWord(name)}`
      : `Stored as ${ref}.${ship}`,
  ];
}

function movingLines({ saving, candidateModel }: ImproveResult): string[] {
  if (!saving) return [];
  const { cost, seconds } = saving;
  const money =
    cost === null
      ? "has an unknown cost"
      : `${cost < 0 ? "costs a further" : "saves"} $${Math.abs(cost).toFixed(Math.abs(cost) < 1 ? 4 : 2)}`;
  const time =
    seconds === null ? "" : `, and ${seconds < 0 ? "adds" : "saves"} ${duration(Math.abs(seconds))} of waiting`;
  return [
    `On 1,000 rows, ${candidateModel} ${money}${time}. A server runs it only with --allow-model ${shellWord(candidateModel ?? "")}.`,
  ];
}

function writingLines({ written, unwritten }: ImproveResult): string[] {
  if (written?.length) return [`Wrote ${written.join(" and ")}.`];
  return written && !unwritten ? ["No file was written, since no change was proven."] : [];
}

function savingLines({ fewestForProof, calls }: ImproveEstimate, { proof }: Flags): string[] {
  if (fewestForProof === undefined) return [];
  const way = proof === "sequential" ? "The sequential proof" : "--proof sequential";
  return [
    `${way} ends after ${fewestForProof} calls on a very large gain, and so could save ${counted(calls.proof - fewestForProof, "call")}.`,
  ];
}
