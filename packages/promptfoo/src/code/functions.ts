import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf, WhetstoneError } from "@x/core";
import type { CodeRunner } from "@x/evaluator";
import { callPython, inlinePython } from "./python.js";

/** Runs a JavaScript or TypeScript file, and gives one of its exports. */
export type LoadExport = (path: string, name?: string) => Promise<{ value: unknown }>;

export type Call = (args: readonly unknown[], signal?: AbortSignal) => Promise<unknown>;

export const isCodeFile = (reference: string) => /\.([cm]?[jt]s|py)(:\w+)?$/.test(reference);

/** The file, which must exist, and the function that `path:name` names in it. */
export async function locate(reference: string, folder: string): Promise<{ file: string; name?: string }> {
  const [, path = "", name] = /^(?:file:\/\/)?(.*?)(?::(\w+))?$/s.exec(reference.trim().replaceAll("\\", "/")) ?? [];
  const file = resolve(folder, path);
  if ((await stat(file).catch(() => undefined))?.isFile()) return { file, name };
  throw new WhetstoneError("FILE_UNREADABLE", `There is no file ${JSON.stringify(path)}.`, { hint: "Check the path." });
}

/** The function in a file. Nothing of the file runs before the first call. */
export async function functionIn(
  reference: string,
  folder: string,
  usualName: string,
  load: LoadExport,
): Promise<Call> {
  const { file, name } = await locate(reference, folder);
  if (file.endsWith(".py"))
    return (args, signal) => callPython({ file, name: name ?? usualName }, args, folder, signal);
  let loading: ReturnType<LoadExport> | undefined;
  return async (args) => {
    loading ??= load(file, name);
    return ((await loading).value as (...given: unknown[]) => unknown)(...args);
  };
}

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** An expression, statements that end in one, a function, or the body of one. It is compiled, and not run. */
export function inlineJavaScript(code: string, parameters: readonly string[]): Call {
  const text = code.trim().replace(/;+$/, "");
  const ends = [...text.matchAll(/;/g)].map(({ index }) => index + 1).reverse();
  const bodies = [
    `return (${text}\n)`,
    ...(text.includes("\n") ? [] : ends.map((end) => `${text.slice(0, end)} return (${text.slice(end)}\n)`)),
    text,
  ];
  let fault: unknown;
  for (const body of bodies) {
    try {
      const run = new AsyncFunction(...parameters, body);
      return async (args) => {
        const result = await run(...args);
        return typeof result === "function" ? result(...args) : result;
      };
    } catch (error) {
      fault = error;
    }
  }
  throw new WhetstoneError("INVALID_DATA", `This is not valid JavaScript: ${messageOf(fault)}.`);
}

/** Runs the code of assertions and transforms, with the rights of this process. */
export function codeRunner(load: LoadExport): CodeRunner {
  return async ({ language, source, folder, usualName }) => {
    let call: Call;
    if (source.startsWith("file://")) call = await functionIn(source, folder, usualName, load);
    else if (language === "javascript") call = inlineJavaScript(source, ["output", "context"]);
    else call = (args, signal) => callPython(inlinePython(source), args, folder, signal);
    return (output, context, signal) => call([output, context], signal);
  };
}
