/** The longest start of `text` that `fits`, ended at a sentence or a word where that loses less than half of it. */
export function truncate(text: string, fits: (start: string) => boolean): string {
  let low = 0;
  let high = 64;
  // Growing from the start keeps the work in proportion to the room, however long the text is.
  while (high < text.length && fits(text.slice(0, high))) [low, high] = [high, high * 2];
  high = Math.min(high, text.length);
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (fits(text.slice(0, middle))) low = middle;
    else high = middle;
  }
  const around = text.slice(0, low + 64);
  for (const granularity of ["sentence", "word", "grapheme"] as const) {
    const end = new Intl.Segmenter("und", { granularity }).segment(around).containing(low)?.index ?? 0;
    const start = text.slice(0, end).trimEnd();
    // A shorter text can take more tokens than a longer one.
    if (end * 2 > low && fits(start)) return start;
  }
  return "";
}
