import { mapConcurrent } from "@x/core";
import { npmPeers } from "../../peers.js";
import { grade, labelIn, reasonOf } from "../grade.js";
import type { Labelled } from "../task.js";
import { type Found, type Job, peerSettings } from "./method.js";

export const axPin = "@ax-llm/ax@24.0.21";

interface Judged {
  readonly prediction: { label?: string };
  readonly example: Labelled;
}

interface Program {
  setInstruction(text: string): void;
  getInstruction(): string;
  applyOptimization(optimized: unknown): void;
  forward(model: unknown, input: { message: string }): Promise<Judged["prediction"]>;
}

/** The part of Ax that is used here. Its own types are not there until it is installed. */
interface Ax {
  ai(options: object): unknown;
  ax(signature: string): Program;
  AxGEPA: new (
    options: object,
  ) => {
    compile(
      program: Program,
      train: readonly Labelled[],
      metric: (judged: Judged) => Promise<number>,
      options: object,
    ): Promise<{ optimizedProgram?: unknown }>;
  };
}

/** Runs Ax's GEPA, or its program as it starts. Ax has no cache and no tracer unless it is given one. */
export async function runAx(job: Job, optimizer?: "gepa"): Promise<Found> {
  if (job.kind !== "labels") throw new Error("Ax is set up for labels only.");
  const { ai, ax, AxGEPA } = npmPeers("ax", axPin)("@ax-llm/ax") as Ax;
  const connect = (model: string, temperature: number) =>
    ai({ name: "openai", apiKey: "none", apiURL: job.url, config: { model, temperature, stream: false } });
  const studentAI = connect("task", 0);
  // A string field is its most lenient: a reply without the field's name is taken whole.
  const program = ax("message:string -> label:string");
  program.setInstruction(job.instruction);

  if (optimizer) {
    const judge = ({ prediction, example }: Judged) => grade(job, prediction.label ?? "", example.label);
    const { validation: validationExamples, minibatch: minibatchSize } = peerSettings(job, optimizer);
    const gepa = new AxGEPA({
      studentAI,
      teacherAI: connect("writer", 1),
      // It takes 0 for "no seed".
      seed: job.seed + 1,
      minibatchSize,
      paretoSetSize: validationExamples.length,
      // The budget alone ends the search.
      numTrials: job.budget,
      earlyStoppingTrials: job.budget,
    });
    const { optimizedProgram } = await withoutPrinting(() =>
      gepa.compile(program, job.train, async (judged) => (await judge(judged)).score, {
        validationExamples,
        // It stops short of this by part of a batch, and does not count its two reflection calls a round.
        maxMetricCalls: job.budget,
        feedbackFn: ({ prediction, example }: Judged) =>
          reasonOf(labelIn(prediction.label ?? "", job.labels) === example.label, example.label),
      }),
    );
    if (!optimizedProgram) throw new Error("Ax returned no program.");
    program.applyOptimization(optimizedProgram);
  }

  return {
    instruction: program.getInstruction(),
    examples: 0,
    async answer(messages) {
      let unparsed = 0;
      const replies = await mapConcurrent(messages, job.concurrency, async (message) => {
        try {
          return (await program.forward(studentAI, { message })).label ?? "";
        } catch (error) {
          if (!String(error).includes("Unable to fix validation error")) throw error;
          unparsed++;
          return "";
        }
      });
      return { replies, unparsed };
    },
  };
}

/** Ax prints a report of every search, and our standard output is for ours. */
async function withoutPrinting<T>(work: () => Promise<T>): Promise<T> {
  const { log } = console;
  console.log = () => {};
  try {
    return await work();
  } finally {
    console.log = log;
  }
}
