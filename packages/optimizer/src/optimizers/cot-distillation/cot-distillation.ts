import type { Prompt } from "@x/core";
import { textSections, withSystemSection } from "../../edits/sections.js";
import type { Optimizer, Proposal, Search } from "../../search.js";
import { affords, clamp, requireScoreRange, smallestRace } from "../common/limits.js";
import { probe } from "../common/probe.js";
import { openSections, withParagraph } from "../common/target.js";
import { collapse, distil, generalSteps, isGuidance } from "./distil.js";
import type { Trace } from "./traces.js";

export interface CotDistillationOptions {
  /** Default: those that the `task` records on training rows. None may be of a validation or holdout row. */
  readonly traces?: readonly Trace[];
  /** The score from which a run counts as a success. Default: 0.8. */
  readonly passScore?: number;
}

const method = "cot-distillation";
const ownSection = "distilled-steps";
const sequencesRaced = 3;
const tracesTried = 3;

/** Turns the commonest tool sequences of successful runs into guidance, and races them. No model writes any of it. */
export function cotDistillation({ traces: given, passScore = 0.8 }: CotDistillationOptions = {}): Optimizer {
  requireScoreRange({ passScore });
  return async (search) => {
    const add = placement(search);
    if (!add || !affords(search, method, smallestRace + 4)) return;
    const traces = given ?? (await record(search));
    if (traces.length === 0) {
      return search.warn(
        `${method} did nothing: there is no trace. Give --traces, or a task that records its tool calls.`,
      );
    }
    const passed = traces.filter(({ score = 1 }) => score >= passScore);
    if (passed.length > 0 && passed.every(({ steps }) => steps.length === 0)) {
      search.warn(`${method} tried general steps, since no successful trace records a tool call.`);
      return search.challenge([{ prompt: add(generalSteps), origin: `${method}: general steps, from no trace` }]);
    }
    const groups = bySequence(passed);
    if (groups.length === 0) {
      return search.warn(`${method} did nothing: no trace has a successful tool call and a score from ${passScore}.`);
    }

    const proposals = groups.slice(0, sequencesRaced).flatMap((group): Proposal[] => {
      const origin = `${method}: the sequence of ${group.length} of ${traces.length} traces`;
      // Reasoning may quote its row, which the guard rejects: then another trace is tried, and last the bare sequence.
      for (const quoting of [true, false]) {
        for (const { steps } of group.slice(0, quoting ? tracesTried : 1)) {
          const prompt = add(distil(steps, search.best.syntax, quoting));
          const proposal = { prompt, origin: quoting ? origin : `${origin}, without their reasoning` };
          if (search.admit(proposal)) return [proposal];
        }
      }
      return [];
    });
    if (proposals.length === 0) return search.warn(`${method} made no new guidance that keeps the rules.`);
    await search.challenge(proposals);
  };
}

async function record(search: Search): Promise<Trace[]> {
  const results = await probe(search, clamp(search.callsLeft / 5, 4, 40));
  return results.flatMap(({ row, trace, score }) =>
    trace?.length && score !== undefined ? { input: row.input, steps: trace, score } : [],
  );
}

/** Traces with the same collapsed sequence, the largest group first and in each the best trace first. */
function bySequence(traces: readonly Trace[]): Trace[][] {
  const groups = new Map<string, Trace[]>();
  const explained = ({ steps }: Trace) => steps.filter((step) => step.reasoning).length;
  for (const trace of traces.toSorted((a, b) => (b.score ?? 1) - (a.score ?? 1) || explained(b) - explained(a))) {
    const tools = collapse(trace.steps).map(({ tool }) => tool);
    if (tools.length === 0) continue;
    const key = JSON.stringify(tools);
    if (!groups.get(key)?.push(trace)) groups.set(key, [trace]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** How guidance enters the best prompt, in place of any from an earlier run. */
function placement(search: Search): ((guidance: string) => Prompt) | undefined {
  const { best } = search;
  if (search.section === undefined) {
    if (!textSections(best).some(({ name, frozen }) => frozen && name === ownSection))
      return (guidance) => withSystemSection(best, ownSection, guidance);
    search.warn(`${method} could rewrite nothing: "${ownSection}" is frozen.`);
    return undefined;
  }
  const [section] = openSections(search, best, method);
  if (!section) return undefined;
  const earlier = section.content.split("\n\n").find(isGuidance);
  return (guidance) =>
    earlier
      ? withSystemSection(best, search.section ?? ownSection, section.content.split(earlier).join(guidance))
      : withParagraph(best, section, guidance);
}
