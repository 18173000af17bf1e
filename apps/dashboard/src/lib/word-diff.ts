import { diffArrays } from "diff";

export interface Piece {
  readonly text: string;
  readonly changed: boolean;
}

/** Scripts that are written without spaces are compared by the character. */
const word = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}_])+|[ \t]+|./gsu;
/** Past this many edits, two texts are shown as wholly different, so that a diff cannot stall the page. */
const maxEditLength = 600;

/** Each text in pieces, with the words that the other lacks marked. */
export function wordPieces(before: string, after: string): [before: Piece[], after: Piece[]] {
  const blocks = blocksOf(before.match(word) ?? [], after.match(word) ?? []);
  const side = (name: "before" | "after") => {
    const pieces: Piece[] = [];
    blocks.forEach((block, at) => {
      const text = block[name].join("");
      // A lone space between two changes reads better as a part of them.
      const changed = block.changed || (text === " " && at > 0 && at < blocks.length - 1);
      const last = pieces.at(-1);
      if (last?.changed === changed) pieces[pieces.length - 1] = { text: last.text + text, changed };
      else if (text) pieces.push({ text, changed });
    });
    return pieces;
  };
  return [side("before"), side("after")];
}

export interface Block {
  readonly before: string[];
  readonly after: string[];
  readonly changed: boolean;
}

/** Two lists as stretches that are by turns the same and different. */
export function blocksOf(before: string[], after: string[]): Block[] {
  const changes = diffArrays(before, after, { maxEditLength });
  if (!changes) return [{ before, after, changed: true }];
  const blocks: Block[] = [];
  for (const { value, added, removed } of changes) {
    const changed = added || removed;
    const last = changed && blocks.at(-1)?.changed ? blocks.pop() : undefined;
    blocks.push({
      before: (last?.before ?? []).concat(added ? [] : value),
      after: (last?.after ?? []).concat(removed ? [] : value),
      changed,
    });
  }
  return blocks;
}
