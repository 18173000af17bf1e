import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { blocksOf, type Piece, wordPieces } from "../lib/word-diff.js";

type Side = "removed" | "added" | "same";

const plain = (lines: readonly string[]): Piece[] => [{ text: lines.join("\n"), changed: false }];

function Lines({ side, pieces }: { side: Side; pieces?: readonly Piece[] }) {
  if (!pieces) return <div class="diff-lines absent" />;
  const Mark = side === "removed" ? "del" : "ins";
  return (
    <div class={`diff-lines ${side}`}>
      {side !== "same" && <span class="unseen">{side === "added" ? "Added: " : "Removed: "}</span>}
      <div class="text mono" dir="auto">
        {pieces.map(({ text, changed }, at) => (changed ? <Mark key={at}>{text}</Mark> : text))}
      </div>
    </div>
  );
}

/** Words are marked only where lines were replaced. A side with no lines has no pieces. */
function sidesOf(before: readonly string[], after: readonly string[]): (Piece[] | undefined)[] {
  if (before.length > 0 && after.length > 0) return wordPieces(before.join("\n"), after.join("\n"));
  return [before, after].map((lines) => (lines.length > 0 ? plain(lines) : undefined));
}

interface WordDiffProps {
  readonly before: string;
  readonly after: string;
  readonly headings?: readonly [before: ComponentChildren, after: ComponentChildren];
}

/** Two texts side by side, and on a phone one within the other. */
export function WordDiff({ before, after, headings }: WordDiffProps) {
  const rows = useMemo(() => {
    const linesOf = (text: string) => (text ? text.split("\n") : []);
    return blocksOf(linesOf(before), linesOf(after)).map(({ changed, ...block }) => ({
      changed,
      sides: changed ? sidesOf(block.before, block.after) : [plain(block.before), plain(block.after)],
    }));
  }, [before, after]);
  return (
    <div class="diff split">
      {headings?.map((heading, at) => (
        <div key={at} class="diff-heading">
          {heading}
        </div>
      ))}
      {rows.flatMap(({ changed, sides: [left, right] }, at) => [
        <Lines key={`${at}-`} side={changed ? "removed" : "same"} pieces={left} />,
        <Lines key={`${at}+`} side={changed ? "added" : "same"} pieces={right} />,
      ])}
    </div>
  );
}

/** A unified diff of two prompts, as a run stores it, with its changed words marked. */
export function Patch({ diff }: { diff: string }) {
  const parts = useMemo(() => {
    const stretches = diff.match(/^@@ .*|(?:^[-+].*\n?)+|(?:^(?![-+]|@@ ).+\n?)+/gm) ?? [];
    return stretches.map((stretch, at) => {
      const lines = stretch.replace(/\n$/, "").split("\n");
      const signed = (sign: string) => lines.filter((line) => line[0] === sign).map(unsigned);
      if (stretch.startsWith("@@ ")) {
        return (
          <div key={at} class="diff-heading" dir="auto">
            {stretch.slice(3, -3)}
          </div>
        );
      }
      if (!/^[-+]/.test(stretch)) return <Lines key={at} side="same" pieces={plain(lines.map(unsigned))} />;
      return sidesOf(signed("-"), signed("+")).map(
        (pieces, side) => pieces && <Lines key={`${at}.${side}`} side={side ? "added" : "removed"} pieces={pieces} />,
      );
    });
  }, [diff]);
  return <div class="diff">{parts}</div>;
}

const unsigned = (line: string) => line.replace(/^[-+ ](?: {2})?/, "");
