import { seededRandom } from "@x/core";

const pick = (choices: readonly string[], n: number) => choices[n % choices.length] as string;

/** Ways in which one message comes to be in the data again. Consecutive values of `n` give different copies. */
export const copyKinds: Record<string, (text: string, n: number) => string> = {
  prefix: (text, n) => pick(["", "Re: ", "Fwd: ", "AW: WG: ", "回复：", "[EXTERNAL] ", "Отв: "], n) + text,
  quoted: (text, n) =>
    n % 2
      ? `Any news on this?\n\nOn 3 May, user${n}@example.com wrote:\n> ${text.replace(/(.{30,}?) /g, "$1\n> ")}`
      : text,
  signed: (text, n) =>
    `${pick(["Hi, ", "Dear team,\n", "Good morning. "], n)}${text}\n${pick(["Thanks, Ann", "Regards\nBob Lee"], n)}`,
  numbered: (text, n) => `Ticket #${4000 + 7 * n} ${text}`,
  typo(text, n) {
    const at = [...text.matchAll(/\p{L}/gu)].at(n % Math.ceil(text.length / 2))?.index ?? 0;
    return n % 2 ? text.slice(0, at) + pick(["", "x", `${text[at]}x`], n) + text.slice(at + 1) : text;
  },
};

/** Distinct messages of eight made-up words each. */
export function madeUpTickets(count: number): string[] {
  const random = seededRandom("tickets");
  const letter = () => String.fromCharCode(97 + Math.floor(26 * random()));
  const word = () => Array.from({ length: 5 }, letter).join("");
  return Array.from({ length: count }, () => Array.from({ length: 8 }, word).join(" "));
}
