import { WhetstoneError } from "@x/core";
import type { Task, TaskInput } from "@x/evaluator";
import { loadExport } from "./load-module.js";

/** The task that a file exports. Its id holds the file's hash, so that an edit makes it another task. */
export async function loadTask(path: string): Promise<Task> {
  const { value, hash } = await loadExport(path);
  if (typeof value !== "function") {
    throw new WhetstoneError("INVALID_ARGUMENT", "The default export is not a function.", {
      place: { file: path },
      hint: "A task is like async ({ model, render }) => (await model.generate(await render())).text.",
    });
  }
  const task = value as Task;
  return Object.assign((input: TaskInput) => task(input), task, { id: `${task.id ?? "file"}:${hash}` });
}
