import { asciiDigits, minus } from "./normalize.js";

/** A number as a text writes it. */
export interface Numeral {
  /** In a plain spelling, such as `-1250.5`, `3/4` or `2√3`. */
  readonly text: string;
  /** `NaN` for a time, a date or a version, which equals only one that is written alike. */
  readonly value: number;
}

const group = String.raw`\d{3}(?!\d)`;
/** Digits with a decimal point: 1,234.5, India's 1,23,456, and 1 234.5 or 1'234.5. */
const pointed = [
  String.raw`[1-9]\d{0,2}(?:,${group})+(?:\.\d+)?`,
  String.raw`[1-9]\d?(?:,\d\d){1,6},${group}(?:\.\d+)?`,
  String.raw`[1-9]\d{0,2}(?:[ ']${group})+(?:\.\d+)?`,
].join("|");
/** Digits with a decimal comma: 1.234,5, 1.234.567, 1 234,5 and 12,5, but neither 1,234 nor the list 1,2,3. */
const withComma = [
  String.raw`[1-9]\d{0,2}(?:[. ']${group}){1,9},\d+`,
  String.raw`[1-9]\d{0,2}(?:\.${group}){2,}`,
  String.raw`(?<!\d,)(?![1-9]\d{0,2},${group})\d+,\d+(?![.,]?\d)`,
].join("|");
const decimal = String.raw`(?:${withComma}|${pointed}|\d+(?:\.\d+)?|(?<![\w.])\.\d+)`;
const power = String.raw`\^-?\d+(?:\.\d+)?`;
const exponent = String.raw`[eE][-+]?\d{1,2}\b| ?[×x*·] ?10${power}|${power}`;
const root = String.raw`√\d+(?:\.\d+)?`;
/** A product such as 2.5, 1e-7, 3×10^8, 2√3 or 4π. */
const term = String.raw`(?:${decimal}(?:${exponent})?(?: ?${root})?(?: ?π)?|${root}π?|(?<!\p{L})π(?!\p{L}))`;
const fraction = String.raw`(?:(?<whole>\d+) (?=\d{1,2}/\d))?(?<above>${term})(?:/(?<below>${term}))?`;
const compound = String.raw`\d+(?::\d+)+|\d+(?:/\d+){2,}|\d{4}-\d\d-\d\d|\d+\.\d\d?(?:\.\d+)+`;
const numeral = new RegExp(String.raw`(?<compound>${compound})|(?<sign>${minus}\p{Sc}?)?${fraction}`, "gu");
const leadingDecimal = new RegExp(`^(?:(?<comma>${withComma})|${decimal})`, "u");

/** The last number in the last `\boxed{…}` of a text, or else in the whole text. */
export function lastNumeral(text: string): Numeral | undefined {
  const boxed = boxedIn(text);
  return (boxed === undefined ? undefined : lastIn(boxed)) ?? lastIn(text);
}

/** What the last `\boxed{…}` of a text holds. */
export function boxedIn(text: string): string | undefined {
  const at = text.lastIndexOf("\\boxed{");
  if (at < 0) return undefined;
  const rest = text.slice(at + "\\boxed{".length);
  let open = 1;
  for (const { 0: brace, index } of rest.matchAll(/[{}]/g)) {
    open += brace === "{" ? 1 : -1;
    if (open === 0) return rest.slice(0, index);
  }
  return undefined;
}

function lastIn(text: string): Numeral | undefined {
  let last: RegExpExecArray | undefined;
  for (const match of plainSpelling(text).matchAll(numeral)) last = match;
  if (!last?.groups) return undefined;
  const { compound, sign, whole, above = "", below } = last.groups;
  if (compound) return { text: compound.replace(/^0(?=\d:)/, ""), value: Number.NaN };
  const [top, bottom] = [termOf(above), below === undefined ? undefined : termOf(below)];
  const value = Number(whole ?? 0) + top.value / (bottom?.value ?? 1);
  const written = `${sign ? "-" : ""}${whole ? `${whole} ` : ""}${top.text}${bottom ? `/${bottom.text}` : ""}`;
  return { text: written, value: sign ? -value : value };
}

function termOf(written: string): Numeral {
  const { 0: lead = "", groups } = leadingDecimal.exec(written) ?? { groups: undefined };
  const digits = groups?.comma ? lead.replace(/[. ']/g, "").replace(",", ".") : lead.replace(/[, ']/g, "");
  const rest = written
    .slice(lead.length)
    .replaceAll(" ", "")
    .replace(/^[×x*·]10\^(?=-?\d\d?(?![\d.]))/, "e")
    .replace(/^[x*·]/, "×");
  const [, e = "", tens = 0, power = 1, radicand = 1, pi] =
    /^(e[-+]?\d+)?(?:×10\^([-\d.]+))?(?:\^([-\d.]+))?(?:√([\d.]+))?(π)?/i.exec(rest) ?? [];
  const base = Number((digits || "1") + e) ** Number(power) * 10 ** Number(tens);
  return { text: digits + rest, value: base * Math.sqrt(Number(radicand)) * (pi ? Math.PI : 1) };
}

/** Writes LaTeX and Unicode's special characters in the few forms that `numeral` reads. */
function plainSpelling(text: string): string {
  // All of NFKC would make a thousands separator of the Chinese comma.
  const plain = withoutLatex(asciiDigits(text))
    .replace(/[⁰¹²³⁴-⁹⁻]+/g, (raised) => `^${raised.normalize("NFKC")}`)
    .replace(/(?<=\d) ?(?=[¼-¾⅐-⅞])/g, " ")
    .replace(/[¼-¾⅐-⅞．／\u00a0\u2007\u2009\u202f]/g, (char) => char.normalize("NFKC"))
    .replace(/[‐‑‒–−－﹣]|(?<!\S)—/g, "-")
    .replaceAll("⁄", "/")
    .replaceAll("’", "'");
  // The power of a unit, as in "cm^2" or "24 cm2", and the index in "x_1" are not the answer.
  return plain.replace(/(?<!\d)\^-?\d+|(?<=\p{L})_\d+/gu, "").replace(/(?<=\d ?(?:[cdkm]?m|ft|in|yd))[23]\b/g, "");
}

function withoutLatex(text: string): string {
  return text
    .replace(/\{([,.])\}/g, "$1")
    .replace(/\\!|\\(?=\$)/g, "")
    .replace(/\\[,;: ]|(?<=\d)~(?=\d{3}\b)/g, " ")
    .replace(/\\(?:times|cdot)\b/g, "×")
    .replace(/\\pi(?![a-z])/g, "π")
    .replace(/\\sqrt ?(?:\{([\d.]+)\}|(\d))/g, "√$1$2")
    .replace(/([_^])(?:\{([-−]?[\d.]+)\}|\(([-−]?[\d.]+)\))/g, "$1$2$3")
    .replace(/\\[cdt]?frac ?(\d) ?(\d)/g, "\\frac{$1}{$2}")
    .replace(/(?<=\d) ?(?=\\[cdt]?frac)/g, " ")
    .replace(/\\[cdt]?frac ?\{([^{}]*)\} ?\{([^{}]*)\}/g, (_, above, below) => `${above.trim()}/${below.trim()}`);
}
