import { describePlace } from "@x/core";
import type { Row } from "../row.js";
import type { RowResult } from "../row-result.js";
import { labelMeasures } from "../summary/label-scores.js";
import type { NamedLift, NamedScore } from "../summary/named-scores.js";
import type { RowPair } from "../summary/pairs.js";
import { excerpt, inputText } from "./excerpt.js";
import type { GateResult, Result } from "./gates.js";
import { sidesOf } from "./outcomes.js";

interface Case {
  readonly name: string;
  readonly seconds?: number;
  readonly problem?: { readonly kind: "failure" | "error"; readonly message: string; readonly detail?: string };
}

/** A test for each gate and each row. A row fails with less than a full score, or with less than the baseline's. */
export const junitReport = (result: Result, gates: readonly GateResult[]) => junitOf([{ result, gates }]);

/** As `junitReport`, for several results. Each one's `title` begins the names of its suites. */
export function* junitOf(
  parts: readonly { result: Result; gates: readonly GateResult[]; title?: string }[],
): Generator<string> {
  const suites = parts.flatMap(({ result, gates, title }) => {
    const rows = "pairs" in result ? result.pairs.map(pairCase) : result.results.map(rowCase);
    const withheld = ("withheld" in result && result.withheld) || result.doubt;
    const checks: Case[] = [
      ...(withheld ? [{ name: "verdict", problem: { kind: "error", message: withheld } } as const] : []),
      ...gates.map(({ condition, failure }): Case => {
        return { name: `fail on ${condition}`, problem: failure ? { kind: "failure", message: failure } : undefined };
      }),
    ];
    const named = (name: string) => xml(title ? `${title}, ${name}` : name);
    const ofRows = { title: named("rows"), cases: rows, properties: propertiesOf(result) };
    return checks.length > 0 ? [{ title: named("gates"), cases: checks, properties: "" }, ofRows] : [ofRows];
  });
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="whetstone" ${counts(suites.flatMap(({ cases }) => cases))}>\n`;
  for (const { title, cases, properties } of suites) yield* suite(title, cases, properties);
  yield "</testsuites>\n";
}

function rowCase({ row, output, score = 0, reason, failure, error, latencyMs = 0 }: RowResult): Case {
  const named = { name: nameOf(row), seconds: latencyMs / 1000 };
  if (error) return { ...named, problem: { kind: "error", message: error.message } };
  if (score === 1) return named;
  const message = `Scored ${score}. ${failure?.message ?? reason ?? ""}`.trim();
  return { ...named, problem: { kind: "failure", message, detail: detailOf(row, { Output: output }) } };
}

function pairCase({ row, baseline, candidate }: RowPair): Case {
  const named = { name: nameOf(row), seconds: (candidate.latencyMs ?? 0) / 1000 };
  const error = candidate.error ?? baseline.error;
  if (error) return { ...named, problem: { kind: "error", message: error.message } };
  if ((candidate.score ?? 0) >= (baseline.score ?? 0)) return named;
  const message =
    `The score fell from ${baseline.score} to ${candidate.score}. ${candidate.failure?.message ?? candidate.reason ?? ""}`.trim();
  const detail = detailOf(row, { Baseline: baseline.output, Candidate: candidate.output });
  return { ...named, problem: { kind: "failure", message, detail } };
}

function nameOf(row: Row): string {
  return `${describePlace(row.place)}: ${excerpt(inputText(row), 80)}`;
}

function detailOf(row: Row, outputs: Record<string, string | undefined>): string {
  return Object.entries({ Input: inputText(row), Expected: row.expected, ...outputs })
    .flatMap(([title, text]) => (text === undefined ? [] : `${title}: ${text}`))
    .join("\n");
}

/** The counts of outcomes, and each score with the ends of its interval. */
function propertiesOf(result: Result): string {
  const outcomes = sidesOf(result).flatMap(({ name, outcomes: { causes: _, ...counts } }) =>
    Object.entries(counts).map(([outcome, rows]) => [`${name}.${outcome}`, rows] as const),
  );
  const labels = "verdict" in result ? result.labels?.candidate : result.labels;
  const figures = [
    ...Object.entries<NamedScore | NamedLift>(result.scores).map(([name, each]) =>
      "lift" in each
        ? ([`lift.${name}`, each.lift, each.interval] as const)
        : ([`score.${name}`, each.score, each.interval] as const),
    ),
    ...labelMeasures.flatMap((name) =>
      labels ? [[`labels.${name}`, labels[name].score, labels[name].interval] as const] : [],
    ),
  ].flatMap(([name, value, [lower, upper]]) => [
    [name, value] as const,
    [`${name}.lower`, lower] as const,
    [`${name}.upper`, upper] as const,
  ]);
  const lines = [...outcomes, ...figures].map(
    ([name, value]) => `      <property name="${xml(name)}" value="${value}"/>\n`,
  );
  return `    <properties>\n${lines.join("")}    </properties>\n`;
}

function* suite(title: string, cases: readonly Case[], properties: string): Generator<string> {
  yield `  <testsuite name="${title}" ${counts(cases)}>\n${properties}`;
  for (const { name, seconds = 0, problem } of cases) {
    const inner =
      problem && `<${problem.kind} message="${xml(problem.message)}">${xml(problem.detail)}</${problem.kind}>`;
    yield `    <testcase classname="whetstone.${title}" name="${xml(name)}" time="${seconds.toFixed(3)}">${inner ?? ""}</testcase>\n`;
  }
  yield "  </testsuite>\n";
}

function counts(cases: readonly Case[]): string {
  const count = (kind: string) => cases.filter((each) => each.problem?.kind === kind).length;
  return `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}"`;
}

/** XML has no way to write most control characters, not even as a reference. */
function xml(text = ""): string {
  return text
    .replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replace(/[<>&"\n\r\t]/g, (char) => `&#${char.charCodeAt(0)};`);
}
