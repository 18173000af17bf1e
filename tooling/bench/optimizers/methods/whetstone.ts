import { definePrompt, isSlot, type Prompt } from "@x/core";
import { createRowRunner, rowsOf, type Scorer, tableOf } from "@x/evaluator";
import { embeddingRetriever } from "@x/models";
import { optimize, optimizerNamed } from "@x/optimizer";
import { grade } from "../grade.js";
import type { Labelled } from "../task.js";
import type { Found, Job } from "./method.js";

const rows = (labelled: readonly Partial<Labelled>[]) =>
  rowsOf(tableOf(labelled.map(({ message, label }) => ({ message, expected: label }))), {
    variables: ["message"],
    answersOptional: true,
  });

/** Runs one of our optimisers, or with none the prompt as it starts. */
export async function runWhetstone(job: Job, optimizer?: string): Promise<Found> {
  const { task: model, writer, embedder } = job.models();
  const retriever = embeddingRetriever(embedder);
  const scorer: Scorer = ({ output, expected }) => grade(job, output, expected);
  const running = { model, scorer, retrievers: () => retriever, concurrency: job.concurrency };
  const start = definePrompt({ system: job.instruction, template: "{{message}}" });
  const { prompt } = optimizer
    ? await optimize(start, {
        ...running,
        rewriter: writer,
        optimizer: optimizerNamed(optimizer),
        train: rows(job.train),
        validation: rows(job.validation),
        budget: { calls: job.budget },
        retrieverIds: [retriever.id],
        seed: job.seed,
      })
    : { prompt: start };

  const { examples } = prompt;
  return {
    instruction: instructionOf(prompt),
    examples: examples?.nearest?.count ?? examples?.pool.length ?? 0,
    async answer(messages) {
      const results = await createRowRunner(prompt, { ...running, scorer: () => ({ score: 0 }) })(
        rows(messages.map((message) => ({ message }))),
      );
      const failure = results.find((result) => result.error)?.error;
      if (failure) throw new Error(failure.message);
      return { replies: results.map(({ output = "" }) => output), unparsed: 0 };
    },
  };
}

function instructionOf({ sections }: Prompt): string {
  const texts = sections.flatMap((section) => (isSlot(section) ? [] : section.content));
  return texts.filter((text) => text !== "{{message}}").join("\n\n");
}
