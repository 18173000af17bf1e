import { percent } from "@x/core";
import type { Comparison } from "../compare.js";
import { shown } from "../scorers/scorer.js";

const mostNamed = 5;

/** Names the slices that a candidate harms. It quotes their values, which may be users' text. */
export function harmText({ harmed }: Pick<Comparison, "harmed">): string {
  if (harmed.length === 0) return "";
  const named = harmed
    .slice(0, mostNamed)
    .map(
      ({ by, value, rows, baseline, candidate }) =>
        `${by} ${shown(value)} (${percent(baseline)} to ${percent(candidate)} on ${rows} rows)`,
    );
  const more = harmed.length > mostNamed ? `, and on ${harmed.length - mostNamed} more` : "";
  return `The candidate is proven worse on ${named.join(", ")}${more}.`;
}

/** What a comparison's verdict leaves unsaid: whether the margin holds, and what would settle an open question. */
export function verdictText(comparison: Comparison): string {
  const { gradedByModel, verdict, noWorse } = comparison;
  const isGraded = gradedByModel && (verdict !== "not-proven" || noWorse);
  return `${unsaid(comparison)}${isGraded ? " The verdict rests on a model's grades, which people may not share." : ""}`.trim();
}

function unsaid(comparison: Comparison): string {
  const { verdict, withheld, doubt, margin, noWorse, moreRows, errors } = comparison;
  if (withheld) return "Too many rows failed for a verdict.";
  if (doubt) return doubt;
  if (verdict === "mixed") return harmText(comparison);
  if (errors > 0 && !noWorse && verdict === "not-proven") {
    return "The interval allows for the worst on the rows that have no score. Run it again to fill them in.";
  }
  const rows = `About ${moreRows?.toLocaleString("en")} more ${moreRows === 1 ? "row" : "rows"} to test on would`;
  if (margin > 0) {
    const size = Number((margin * 100).toFixed(4));
    const claim = `no worse, within a margin of ${size} ${size === 1 ? "point" : "points"}.`;
    if (noWorse) return `Proven ${claim}`;
    if (verdict === "worse" && !moreRows) return "";
    return `Not proven ${claim} ${moreRows ? `${rows} prove it.` : "The loss on these rows is that large or larger."}`;
  }
  if (verdict !== "not-proven") return "";
  return moreRows ? `${rows} settle a difference of this size.` : "The scores are level.";
}
