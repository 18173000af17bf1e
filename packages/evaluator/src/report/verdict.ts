import type { Comparison } from "../compare.js";

/** What a comparison's verdict leaves unsaid: whether the margin holds, and what would settle an open question. */
export function verdictText({ verdict, withheld, doubt, margin, noWorse, moreRows }: Comparison): string {
  if (withheld) return "Too many rows failed for a verdict.";
  if (doubt) return doubt;
  const rows = `About ${moreRows?.toLocaleString("en")} more ${moreRows === 1 ? "row" : "rows"} to test on would`;
  if (margin > 0) {
    const size = Number((margin * 100).toFixed(4));
    const claim = `no worse, within a margin of ${size} ${size === 1 ? "point" : "points"}.`;
    if (noWorse) return `Proven ${claim}`;
    return `Not proven ${claim} ${moreRows ? `${rows} prove it.` : "The loss on these rows is that large or larger."}`;
  }
  if (verdict !== "not-proven") return "";
  return moreRows ? `${rows} settle a difference of this size.` : "The scores are level.";
}
