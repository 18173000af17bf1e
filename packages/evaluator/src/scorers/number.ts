import { WhetstoneError } from "@x/core";
import { comparing, type Scorer } from "./scorer.js";

// A minus sign counts only where it is no hyphen or subtraction, as it is in "COVID-19" and "5-3".
const numeral = /(?:(?<![\w)])-\p{Sc}?)?(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+)/gu;

function lastNumber(text: string): number | undefined {
  const last = text.normalize("NFKC").replaceAll("−", "-").match(numeral)?.at(-1);
  return last === undefined ? undefined : Number(last.replace(/[,\p{Sc}]/gu, ""));
}

/** 1 when the last number in the output is the last number in the answer. */
export function numberMatch(): Scorer {
  return comparing("number", ({ output, expected }) => {
    const [found, wanted] = [lastNumber(output), lastNumber(expected)];
    if (wanted === undefined) throw new WhetstoneError("INVALID_DATA", "The row's answer holds no number.");
    if (found === wanted) return { score: 1 };
    return { score: 0, reason: `The last number is ${found ?? "missing"}; it should be ${wanted}.` };
  });
}
