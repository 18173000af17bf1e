// Scorers for answers from retrieved text.
import { textOfInput, WhetstoneError } from "@x/core";
import { mean } from "@x/stats";
import { chunksOf } from "../context.js";
import { quoted } from "../data/table.js";
import { acceptedAnswers } from "../scorers/accepted.js";
import { type Scorer, type ScorerInput, scorerOf } from "../scorers/scorer.js";
import { claimsOf, verdictsOn } from "./claims.js";

/** The share of the output's claims that the context supports. An output with no claim scores 0, so that saying nothing cannot win. */
export function faithfulness(): Scorer {
  return scorerOf("faithfulness", { calls: 2, needsContext: true }, async (input) => {
    const { share, unsupported } = await support(input, input.output, contextOf(input).join("\n\n"));
    if (share === undefined) return { score: 0, reason: "The answer states no fact." };
    return { score: share, reason: unsupported && `The context does not support: ${unsupported}.` };
  });
}

/** The share of the claims in the row's answer that the context supports. */
export function contextRecall(): Scorer {
  return scorerOf("context-recall", { calls: 2, needsContext: true, needsExpected: true }, async (input) => {
    const { share, unsupported } = await support(input, referenceOf(input), contextOf(input).join("\n\n"));
    return { score: share ?? noClaims(), reason: unsupported && `The context lacks: ${unsupported}.` };
  });
}

/** The mean, over the chunks that help to reach the row's answer, of the share of such chunks up to each one's rank. */
export function contextPrecision(): Scorer {
  return scorerOf("context-precision", { calls: 1, needsContext: true, needsExpected: true }, async (input) => {
    const texts = { question: questionOf(input), reference: referenceOf(input) };
    const verdicts = await verdictsOn(
      input,
      contextOf(input),
      "Does it help to reach the reference answer to the question?",
      texts,
    );
    const ranks = verdicts.flatMap((isRelevant, at) => (isRelevant ? at + 1 : []));
    if (ranks.length === 0) return { score: 0, reason: "No retrieved chunk is relevant." };
    const score = mean(ranks.map((rank, at) => (at + 1) / rank));
    return {
      score,
      reason:
        score < 1 ? `Of ${verdicts.length} chunks, the relevant ones have the ranks ${ranks.join(", ")}.` : undefined,
    };
  });
}

/** The F1 of the output's claims against those of the row's answer. */
export function factuality(): Scorer {
  const traits = { calls: 4, needsExpected: true, names: () => ["precision", "recall"] };
  return scorerOf("factuality", traits, async (input) => {
    const said = await support(input, input.output, referenceOf(input));
    const wanted = await support(input, referenceOf(input), input.output);
    const [precision, recall] = [said.share ?? 0, wanted.share ?? noClaims()];
    const faults = [
      said.unsupported && `The reference does not say: ${said.unsupported}.`,
      wanted.unsupported && `The answer leaves out: ${wanted.unsupported}.`,
    ];
    return {
      score: precision + recall > 0 ? (2 * precision * recall) / (precision + recall) : 0,
      reason: faults.filter(Boolean).join(" ") || undefined,
      scores: { precision, recall },
    };
  });
}

/** How many of the claims in `text` follow from `source`. There is no share where it makes none. */
export async function support(
  input: ScorerInput,
  text: string,
  source: string,
): Promise<{ share?: number; unsupported?: string }> {
  const question = questionOf(input);
  const claims = await claimsOf(input, text, question);
  if (claims.length === 0) return {};
  const asked =
    "Does the source state it, or does it follow from the source? That the source does not contradict it is not enough.";
  const verdicts = source.trim() === "" ? [] : await verdictsOn(input, claims, asked, { question, source });
  const others = claims.filter((_, at) => !verdicts[at]);
  return { share: 1 - others.length / claims.length, unsupported: others.length > 0 ? quoted(others) : undefined };
}

export function contextOf({ context }: ScorerInput): readonly string[] {
  if (context) return context;
  throw missingContext();
}

export function missingContext(file?: string): WhetstoneError {
  return new WhetstoneError("INVALID_DATA", "A scorer needs the retrieved context, and there is none.", {
    place: file === undefined ? undefined : { file },
    hint: 'Add a column "context", or have the task return { output, context }.',
  });
}

/** The row's variables, less the context, which would give away what the claims are checked against. */
function questionOf({ input, context = [] }: ScorerInput): string {
  const isContext = (name: string) => chunksOf(input[name]).some((chunk) => context.includes(chunk));
  return textOfInput(
    input,
    Object.keys(input).filter((name) => !isContext(name)),
  );
}

const referenceOf = ({ expected }: ScorerInput) => acceptedAnswers(expected)[0] ?? expected;

function noClaims(): never {
  throw new WhetstoneError("SCORER_FAILED", "The judge found no claim in the row's answer.");
}
