const words = (text: string) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;

/** The first label that a reply names, in any case and punctuation; of two that start together, the longer. */
export function labelIn(reply: string, labels: readonly string[]): string | undefined {
  const text = words(reply);
  const named = labels.map((label) => ({ label, at: text.indexOf(words(label)) })).filter(({ at }) => at >= 0);
  return named.sort((a, b) => a.at - b.at || b.label.length - a.label.length)[0]?.label;
}

/** The score and the feedback that every optimiser gets. `dspy/worker.py` has the same for Python. */
export function grade(reply: string, expected: string, labels: readonly string[]): { score: number; reason: string } {
  return labelIn(reply, labels) === expected
    ? { score: 1, reason: "Correct." }
    : { score: 0, reason: `Wrong. The answer should be "${expected}".` };
}
