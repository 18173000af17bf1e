import { WhetstoneError } from "@x/core";
import type { ModelSource } from "@x/models";
import { holdFile } from "@x/versioning";
import type { LoadedPrompt } from "../sources.js";
import { loadPromptFor, nameOf, type PromptSource, type SourceContext } from "../sources.js";
import type { ImproveOptions } from "./options.js";

export interface Part extends LoadedPrompt {
  /** The model to run it on, where that is not the facade's. */
  readonly model?: ModelSource;
  /** Present where the candidate is to be written back. */
  readonly file?: Awaited<ReturnType<typeof holdFile>>;
}

const refuse = (problem: string, hint?: string) => new WhetstoneError("INVALID_ARGUMENT", problem, { hint });

/** The prompts to improve, each with the name that it is stored under and that a task asks for. */
export async function loadProgram(
  context: SourceContext,
  given: PromptSource | readonly PromptSource[],
  options: ImproveOptions,
): Promise<[Part, ...Part[]]> {
  const sources = [given].flat();
  if (sources.length > 1 && options.task === undefined)
    throw refuse(
      "Several prompts are improved together only as the parts of a task.",
      "Give the program that uses them with --task or --task-command.",
    );
  if (sources.length > 1 && options.name !== undefined)
    throw refuse("One name cannot serve several prompts.", 'Give each file a "name" key.');
  const [first, ...others] = await Promise.all(sources.map((source) => loadPart(context, source, options)));
  if (!first) throw refuse("Give a prompt.");
  const twice = [first, ...others].find(({ name }, at, all) => all.findIndex((each) => each.name === name) < at);
  if (twice) throw refuse(`Two of the prompts are named "${twice.name}".`, 'Give each file a "name" key of its own.');
  return [first, ...others];
}

async function loadPart(
  context: SourceContext,
  source: PromptSource,
  { model, name: given, write }: ImproveOptions,
): Promise<Part> {
  const path = typeof source !== "string" && "file" in source ? source.file : undefined;
  if (write && path === undefined)
    throw refuse(
      "Only a prompt that comes from a file can be written back.",
      "For a stored one, promote it and then pull.",
    );
  const loaded = await loadPromptFor(context, source, model);
  const file = write && path !== undefined ? await holdFile(path) : undefined;
  return { ...loaded, file, name: given ?? (await nameOf(source, loaded)) };
}
