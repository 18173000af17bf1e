import type { Summary } from "./summary.js";

const area = { left: 56, right: 520, top: 44, bottom: 324 };
const colours = ["#d55e00", "#009e73", "#cc79a7", "#8c6d00", "#56b4e9", "#666666", "#000000", "#7b3294"];
const ours = "#0072b2";

/** Score against calls, as SVG. A search's line begins at its framework's start, and one that does not search is level. */
export function plotOf(title: string, { lines }: Summary): string {
  const scored = lines.flatMap(({ figures, ...line }) => (figures ? { ...line, ...figures } : []));
  const mostCalls = 50 * Math.ceil(Math.max(1, ...scored.map(({ calls }) => calls)) / 50);
  const x = (calls: number) => (area.left + (calls / mostCalls) * (area.right - area.left)).toFixed(1);
  const y = (score: number) => (area.bottom - score * (area.bottom - area.top)).toFixed(1);
  const text = (left: string | number, top: string | number, words: string, more = "") =>
    `<text x="${left}" y="${top}" ${more}>${words.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</text>`;

  const contestants = scored.filter(({ kind }) => kind !== "start").sort((a, b) => b.score - a.score);
  const series = [...new Set(contestants.map(({ method }) => method))].flatMap((method, at) => {
    const own = scored.filter((line) => line.method === method);
    const isLevel = own[0]?.kind === "fixed";
    const start = scored.filter((line) => line.method === method.replace(/\w+$/, "start"));
    const points = isLevel
      ? own.flatMap(({ score }) => [0, mostCalls].map((calls) => ({ calls, score })))
      : [...start, ...own];
    const colour = method === "auto" ? ours : colours[at % colours.length];
    const stroke = `fill="none" stroke="${colour}" stroke-width="2"${isLevel ? ' stroke-dasharray="5 4"' : ""}`;
    const key = area.top + 12 + 22 * at;
    return [
      `<polyline points="${points.map(({ calls, score }) => `${x(calls)},${y(score)}`).join(" ")}" ${stroke}/>`,
      ...(isLevel ? [] : points).map(
        ({ calls, score }) => `<circle cx="${x(calls)}" cy="${y(score)}" r="4" fill="${colour}"/>`,
      ),
      `<path d="M${area.right + 20} ${key}h26" ${stroke}/>`,
      text(area.right + 54, key + 4, method),
    ];
  });
  const axes = [0, 0.2, 0.4, 0.6, 0.8, 1].flatMap((share) => [
    `<path d="M${area.left} ${y(share)}H${area.right}" stroke="#dddddd"/>`,
    text(area.left - 8, Number(y(share)) + 4, `${100 * share}%`, 'text-anchor="end"'),
    text(x(share * mostCalls), area.bottom + 20, String(Math.round(share * mostCalls)), 'text-anchor="middle"'),
  ]);
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 376" font-family="sans-serif" font-size="13">',
    "<title>Holdout score against the calls of the search</title>",
    '<rect width="680" height="376" fill="#ffffff"/>',
    text(area.left, 24, `Mean holdout score on ${title}`, 'font-weight="bold"'),
    text(x(mostCalls / 2), area.bottom + 42, "calls of the search", 'text-anchor="middle"'),
    ...axes,
    ...series,
    "</svg>\n",
  ].join("\n");
}
