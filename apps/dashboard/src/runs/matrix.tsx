import type { StoredRun } from "@x/client";
import { counted } from "@x/core";
import { Legend } from "../chart/marks.js";
import { whole } from "../lib/format.js";
import { Name } from "../ui/text.js";

export const otherAnswer = "Something else";

/** It scrolls under its headings. A stretch of zeros is one cell, so that 77 labels are not 6,000 elements. */
export function Matrix({ labels, counts }: NonNullable<StoredRun["confusion"]>) {
  const answers = [...labels, otherAnswer];
  const upright = labels.length > 8 || labels.some((label) => label.length > 12);

  function cellsOf(label: string, at: number) {
    const line = counts[at] ?? [];
    const rows = line.reduce((sum, count) => sum + count, 0);
    return line.map((count, to) => {
      if (count === 0) {
        if (line[to - 1] === 0) return null;
        const next = line.findIndex((later, place) => place > to && later > 0);
        return <td key={to} colSpan={(next < 0 ? line.length : next) - to} />;
      }
      const title = `Expected: ${label}\nAnswered: ${answers[to]}\n${whole(count)} of ${counted(rows, "row")}`;
      return (
        <td key={to} class={to === at ? "info" : "bad"} title={title} style={{ "--share": count / rows }}>
          {whole(count)}
        </td>
      );
    });
  }
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <section class={upright ? "matrix upright" : "matrix"} tabIndex={0} aria-label="Confusion matrix">
        <table>
          <thead>
            <tr>
              <th scope="col">Expected ↓ Answered →</th>
              {answers.map((label, at) => (
                <th key={at} scope="col" title={label}>
                  <Name>{label}</Name>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {labels.map((label, at) => (
              <tr key={label}>
                <th scope="row" title={label}>
                  <Name>{label}</Name>
                </th>
                {cellsOf(label, at)}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <Legend
        keys={[
          { label: "Right", mark: "band" },
          { label: "Wrong", mark: "band", tone: "bad" },
        ]}
      />
    </>
  );
}
