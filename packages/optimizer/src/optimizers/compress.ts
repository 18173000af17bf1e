import { definePrompt, isSlot, type Prompt } from "@x/core";
import { rewritable } from "../edits/rewritable.js";
import { hasVariables, replaceSection } from "../edits/sections.js";
import type { Optimizer, Proposal, Search } from "../search.js";
import { shownInstruction } from "./common/requests.js";
import { askForText } from "./common/target.js";

export interface CompressOptions {
  /** The loss of score that counts as no worse. Default: 0.05. */
  readonly margin?: number;
}

export const defaultMargin = 0.05;
const block = 8;

/** A sentence or a fixed example that could go. */
interface Piece {
  readonly key: string;
  readonly length: number;
}

/**
 * Drops sentences and examples, as many at once as the score allows, then asks for tighter wording. Each step is
 * held against the starting prompt, so that small losses cannot add up.
 */
export function compress({ margin = defaultMargin }: CompressOptions = {}): Optimizer {
  return async (search) => {
    const original = search.best;
    const rows = Math.min(search.validationRows, Math.max(block, Math.floor(search.callsLeft / 8)));
    if (search.callsLeft < 2 * rows) return search.warn("compress had too few calls to try a shorter prompt.");
    const reference = await search.validate({ prompt: original, origin: "original" }, rows);
    // The proof must put the whole interval above the margin, which a loss of half of it rarely allows.
    const allowed = (margin / 2) * rows;

    async function holds(proposal: Proposal): Promise<boolean> {
      if (search.callsLeft < rows || !search.admit(proposal)) return false;
      for (let upTo = block; ; upTo += block) {
        const { sum, rows: paired } = difference(await search.validate(proposal, Math.min(upTo, rows)), reference);
        if (paired === 0 || -sum > allowed + (upTo < rows ? 1 : 0)) return false;
        if (upTo >= rows) break;
      }
      search.accept(proposal);
      return true;
    }

    const dropped = new Set<string>();
    const queue = [piecesOf(search, original)];
    const size = (pieces: Piece[]) => pieces.reduce((sum, piece) => sum + piece.length, 0);
    for (let group = queue.pop(); group?.length && search.callsLeft >= rows; group = queue.pop()) {
      const keys = group.map((piece) => piece.key);
      const prompt = without(original, new Set([...dropped, ...keys]));
      if (await holds({ prompt, origin: `${dropped.size + keys.length} sentences or examples dropped` })) {
        for (const key of keys) dropped.add(key);
      } else if (group.length > 1) {
        const half = Math.ceil(group.length / 2);
        queue.push(group.slice(0, half), group.slice(half));
        queue.sort((a, b) => size(a) - size(b));
      }
    }

    const { examples } = search.best;
    for (
      let count = (examples?.nearest?.count ?? 0) >> 1;
      examples?.nearest && count > 0 && !search.section;
      count >>= 1
    ) {
      const prompt = definePrompt({
        ...search.best,
        examples: { ...examples, nearest: { ...examples.nearest, count } },
      });
      if (!(await holds({ prompt, origin: `${count} nearest examples` }))) break;
    }
    const tighter = search.callsLeft > rows && (await tightened(search));
    if (tighter) await holds({ prompt: tighter, origin: "shortened by a model" });
  };
}

type Scores = readonly (number | undefined)[];

/** The sum of `a - b` over the rows that both have a score for. */
function difference(a: Scores, b: Scores): { sum: number; rows: number } {
  const differences = a.flatMap((score, at) => (score === undefined || b[at] === undefined ? [] : score - b[at]));
  return { sum: differences.reduce((sum, each) => sum + each, 0), rows: differences.length };
}

function sentencesOf(text: string): string[] {
  // A fenced block is one piece, so that no half of it is left behind.
  return text
    .split(/(```[\s\S]*?```\n*)/)
    .flatMap((part, at) => (at % 2 ? part : part.split(/(?<=\n|[.!?] |[。！？])(?!\n)/)));
}

function piecesOf(search: Search, prompt: Prompt): Piece[] {
  const sentences = rewritable(search, prompt).flatMap((section) =>
    sentencesOf(section.content).flatMap((text, at) =>
      text.trim() === "" || hasVariables(text, prompt.syntax)
        ? []
        : { key: `${prompt.sections.indexOf(section)}:${at}`, length: text.length },
    ),
  );
  const fixed = prompt.examples?.nearest || search.section ? [] : (prompt.examples?.pool ?? []);
  return [
    ...sentences,
    ...fixed.map((example, at) => ({ key: `example:${at}`, length: JSON.stringify(example).length })),
  ];
}

function without(prompt: Prompt, dropped: ReadonlySet<string>): Prompt {
  const sections = prompt.sections.flatMap((section, position) => {
    if (isSlot(section)) return [section];
    const kept = sentencesOf(section.content)
      .filter((_, at) => !dropped.has(`${position}:${at}`))
      .join("");
    if (kept === section.content) return [section];
    return kept.trim() === "" ? [] : ([{ ...section, content: kept.trim() }] as Prompt["sections"]);
  });
  const { examples } = prompt;
  return definePrompt({
    ...prompt,
    sections,
    examples: examples && { ...examples, pool: examples.pool.filter((_, at) => !dropped.has(`example:${at}`)) },
  });
}

async function tightened(search: Search): Promise<Prompt | undefined> {
  const [section] = rewritable(search, search.best);
  if (!section || section.content.length < 80) return undefined;
  const request = [
    shownInstruction(section.content),
    "Say the same in as few words as you can. Keep every rule, and every placeholder in braces exactly as it is.",
    "Reply with the new instruction between <instruction> and </instruction>.",
  ].join("\n\n");
  const content = await askForText(search, request);
  return content && content.length < section.content.length
    ? replaceSection(search.best, section, { ...section, content })
    : undefined;
}
