const words = "(?:final answer|ال[إا]جابة النهائية|الجواب النهائي)";
// With a colon anywhere, or as a heading. After a quotation mark it is the request being repeated.
const marker = new RegExp(
  String.raw`(?<!["“])${words}(?: is)?[*_ ]{0,4}[:：]|^[#*_ ]{0,8}${words}[*_ ]{0,4}\r?$|(?<=the )final answer is `,
  "gim",
);

/** What follows the last "Final answer:" of a reply, in English or Arabic. Undefined where nothing does. */
export function extractAnswer(reply: string): string | undefined {
  const last = [...reply.matchAll(marker)].at(-1);
  if (!last) return undefined;
  let answer = reply.slice(last.index + last[0].length).trim();
  const before = reply.slice(reply.lastIndexOf("\n", last.index) + 1, last.index + last[0].length);
  // Bold that opened before the marker closes either right after it or at the end of the answer.
  if (before.split("**").length % 2 === 0) answer = answer.replace(/^\*\*|\*\*$/, "").trim();
  return (/^\*\*([^*]+)\*\*\.?$/.exec(answer)?.[1] ?? answer).trim() || undefined;
}
