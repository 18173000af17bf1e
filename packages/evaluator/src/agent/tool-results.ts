import { type Prompt, type Variables, WhetstoneError } from "@x/core";
import { type ToolRunner, usualSteps } from "@x/runner";
import { isObject, quoted } from "../data/table.js";
import { isBlank } from "../promptfoo/columns.js";
import { type Call, fits, readCalls, valueIn } from "./calls.js";

export const isResultsColumn = (name: string) => /^tool[ _-]?results$/i.test(name.trim());

/** The results that a row holds: a list of calls with a `result` each, or an object with one result for each tool. */
export function resultsIn(columns: Variables, { tools = [] }: Pick<Prompt, "tools">): Call[] | undefined {
  const field = Object.keys(columns).find(isResultsColumn);
  if (field === undefined || tools.length === 0) return undefined;
  const value = isBlank(columns[field]) ? [] : valueIn(columns[field], field);
  const results = isObject(value)
    ? Object.entries(value).map(([name, result]) => ({ name, result }))
    : readCalls(value, field);
  const names = tools.map(({ name }) => name);
  const faulty = results.find((each) => !names.includes(each.name) || !("result" in each));
  if (!faulty) return results;
  const problem = names.includes(faulty.name)
    ? `The call of ${quoted([faulty.name])} has no "result".`
    : `The prompt has no tool ${quoted([faulty.name])}.`;
  throw new WhetstoneError("INVALID_DATA", problem, {
    place: { field },
    hint: `Write it like {"${names[0]}": RESULT}. The tools are ${quoted(names)}.`,
  });
}

/** Answers a call with the first fitting result that is still unused, and after that with the last one again. */
export function replayingTools(results: readonly Call[], maxSteps = usualSteps): ToolRunner {
  const used = new Set<Call>();
  return {
    maxSteps,
    run(call) {
      const fitting = results.filter((each) => fits(each, call));
      const found = fitting.find((each) => !used.has(each)) ?? fitting.at(-1);
      if (!found) return { error: "There is no result for this call." };
      used.add(found);
      return { result: found.result };
    },
  };
}
