import type { Prompt } from "@x/core";
import type { Search, Subject } from "./search.js";

type Program = Pick<Search, "program">;

/** Every prompt of a subject by its name. A prompt that is no part of a program has the name "". */
export function promptsOf(
  { program }: Program,
  { prompt, beside = program?.beside }: Subject,
): [name: string, prompt: Prompt][] {
  return [[program?.name ?? "", prompt], ...Object.entries(beside ?? {})];
}

/** `subject` with another prompt under this name. */
export function withPrompt({ program }: Program, subject: Subject, name: string, prompt: Prompt): Subject {
  const { beside = program?.beside } = subject;
  return name === (program?.name ?? "")
    ? { prompt, beside }
    : { prompt: subject.prompt, beside: { ...beside, [name]: prompt } };
}
