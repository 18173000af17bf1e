const colours = { bold: 1, dim: 2, marked: 7, red: 31, green: 32, yellow: 33 };
export const isColoured = process.stdout.isTTY && !process.env.NO_COLOR;
/** Stands for the escape character in our own colours until `printable` has disarmed everybody else's. */
const mark = isColoured ? crypto.randomUUID() : "";

export function paint(colour: keyof typeof colours, text: string): string {
  return isColoured ? `${mark}[${colours[colour]}m${text}${mark}[0m` : text;
}

/** Shows control characters instead of sending them, so that a row or a model's answer cannot command the terminal. */
export function printable(text: string, options: { colours?: boolean } = {}): string {
  const safe = text
    .replaceAll("\r\n", "\n")
    .replace(/[^\P{Cc}\n\t]/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return isColoured && options.colours ? safe.replaceAll(mark, "\x1b") : safe;
}

/** One line of at most `length` characters. */
export function excerpt(text: string, length: number): string {
  const line = [...text.replace(/\s+/g, " ").trim()];
  return line.length > length ? `${line.slice(0, length - 1).join("")}…` : line.join("");
}

export const shortId = (id: string) => id.slice(0, 10);

export function duration(seconds: number): string {
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

/** A word for a shell, quoted where it needs to be. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_@./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
