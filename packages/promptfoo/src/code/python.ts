import { runProgram } from "./process.js";

/** Calls one function. What the user's code prints goes to stderr, so that stdout holds the result alone. */
const caller = `
import asyncio, dataclasses, inspect, json, math, os, re, runpy, sys
job = json.loads(sys.stdin.buffer.read())
result_stream = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
if "file" in job:
    sys.path.insert(0, os.path.dirname(job["file"]))
    names = runpy.run_path(job["file"])
else:
    names = {"json": json, "math": math, "re": re}
    exec(job["source"], names)
result = names[job["name"]](*job["args"])
if inspect.iscoroutine(result):
    result = asyncio.run(result)
json.dump(result, result_stream, default=lambda each: dataclasses.asdict(each) if dataclasses.is_dataclass(each) else each.item())
result_stream.close()
`;

export type PythonFunction = ({ readonly file: string } | { readonly source: string }) & { readonly name: string };

export async function callPython(
  target: PythonFunction,
  args: readonly unknown[],
  cwd: string,
  signal?: AbortSignal,
): Promise<unknown> {
  const program = process.env.PROMPTFOO_PYTHON || (process.platform === "win32" ? "python" : "python3");
  return JSON.parse(
    await runProgram(program, ["-B", "-c", caller], { cwd, signal, input: JSON.stringify({ ...target, args }) }),
  );
}

/** One line is an expression, and several are the body of a function. */
export function inlinePython(code: string): PythonFunction {
  const body = code.trimEnd().includes("\n") || /^return\b/.test(code) ? code : `return ${code.trim()}`;
  return { name: "main", source: `def main(output, context):\n${body.replace(/^/gm, "    ")}` };
}
