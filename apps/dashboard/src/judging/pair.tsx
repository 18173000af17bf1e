import type { BlindPair } from "@x/client";
import { useMemo } from "preact/hooks";
import { textOf } from "../lib/format.js";
import { wordPieces } from "../lib/word-diff.js";
import { Name, Text } from "../ui/text.js";

/** Both sides' differences have one colour, since red and green would suggest which is the new one. */
export function Pair({ pair: { input, left, right } }: { pair: BlindPair }) {
  const sides = useMemo(() => wordPieces(left, right), [left, right]);
  return (
    <>
      {Object.entries(input).map(([name, value]) => (
        <div class="part" key={name}>
          <h3>
            <Name>Input: {name}</Name>
          </h3>
          <div class="well">
            <Text text={textOf(value)} most={1500} />
          </div>
        </div>
      ))}
      <div class={Math.max(left.length, right.length) > 120 ? "answers long" : "answers"}>
        {sides.map((pieces, at) => (
          <div class="part" key={at}>
            <h3>{at === 0 ? "Left" : "Right"}</h3>
            <div class="well text" dir="auto">
              {pieces.length === 0 && <span class="muted">(empty)</span>}
              {pieces.map(({ text, changed }, index) => (changed ? <mark key={index}>{text}</mark> : text))}
            </div>
          </div>
        ))}
      </div>
    </>
  );
}
