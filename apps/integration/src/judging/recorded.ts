// Tables of what the store has recorded, for the sources `executions:NAME`, `feedback:NAME` and `judgments:NAME`.
import { counted, hashOf, limits, lookUp, optionalVariables, type Prompt, variablesOf, WhetstoneError } from "@x/core";
import { inputLines, type Table, tableOf } from "@x/evaluator";
import { type Collector, feedbackColumn } from "@x/feedback";
import type { DataSource } from "@x/improve";
import type { Judging } from "@x/judging";

export interface RecordedContext {
  readonly records: Collector;
  readonly judging: Pick<Judging, "lessons">;
}

/** Holds the id of the user whose text a row is. */
export const userColumn = "whetstone_user";

/** Begins the id of feedback that stands for a judgment, and is no thumb. */
const judgedPrefix = "judged-";

const nameIn = (source: DataSource, kind: string) =>
  typeof source === "string" && source.startsWith(`${kind}:`) ? source.slice(kind.length + 1) : undefined;

function tableFrom(file: string, rows: readonly Record<string, unknown>[], wanted: string): Table {
  if (rows.length > 0) return { ...tableOf(rows), file };
  throw new WhetstoneError("TOO_FEW_ROWS", `The store has no ${wanted}.`, { place: { file } });
}

async function newest<T>(read: (page: { limit: number; cursor?: string }) => Promise<{ items: T[]; next?: string }>) {
  const found: T[] = [];
  let cursor: string | undefined;
  do {
    const page = await read({ limit: limits.pageRecords, cursor });
    found.push(...page.items);
    cursor = page.next;
  } while (cursor && found.length < limits.blindTestInputs);
  return found;
}

/** The inputs of a prompt's latest executions. `undefined` for any other source. */
export async function executionsIn(
  { records, serving }: RecordedContext & { readonly serving: { flush(): Promise<unknown> } },
  source: DataSource,
  prompts: readonly Prompt[],
  warn: (warning: string) => void,
): Promise<Table | undefined> {
  const name = nameIn(source, "executions");
  if (name === undefined) return undefined;
  const needed = prompts.flatMap((each) => variablesOf(each).filter((key) => !optionalVariables(each).includes(key)));
  await serving.flush();
  const all = await newest((page) => records.executions({ name, ...page }));
  const whole = all.filter(
    ({ input = {} }) =>
      needed.every((key) => lookUp(input, key) != null) && needed.some((key) => String(lookUp(input, key)).trim()),
  );
  if (whole.length < all.length)
    warn(`Left out ${counted(all.length - whole.length, "execution")} for want of an input.`);
  const rows = whole.map(({ id, input, user }) => ({ user: user ?? id, ...input, [userColumn]: user }));
  return tableFrom(String(source), rows, "execution of this prompt with the inputs that both prompts take");
}

/** Answers with a label from a thumb or a judgment, in the columns that `checkJudge` reads. */
export async function labelsIn({ records, judging }: RecordedContext, source: DataSource) {
  const [rated, judged] = [nameIn(source, "feedback"), nameIn(source, "judgments")];
  if (judged !== undefined) {
    const rows = (await judging.lessons(judged))
      .filter(({ preferred }) => preferred)
      .map(({ input, left, right, choice, user, feedback }) => ({
        ...{ input: inputLines(input), output: left, other: right, label: choice === "left" },
        ...((user ?? feedback) && { [userColumn]: user ?? feedback }),
      }));
    return { table: tableFrom(String(source), rows, "judgment of this prompt that prefers an answer"), other: "other" };
  }
  if (rated === undefined) return undefined;
  const thumbs = (await newest((page) => records.list({ name: rated, ...page }))).filter(
    ({ id, type }) => ["USER_POSITIVE", "USER_NEGATIVE"].includes(type) && !id.startsWith(judgedPrefix),
  );
  const latest = new Map(thumbs.toReversed().map((entry) => [entry.executionId ?? entry.id, entry]));
  const rows = [...latest.values()].flatMap(({ id, type, user, execution, ...entry }) => {
    const { input = execution?.input ?? {}, output = execution?.output } = entry;
    const label = type === "USER_POSITIVE";
    return output?.trim()
      ? { input: inputLines(input), output, label, [userColumn]: execution?.user ?? user ?? id }
      : [];
  });
  return { table: tableFrom(String(source), rows, "thumb on a recorded answer of this prompt") };
}

/**
 * A row for each judged input, with the preferred answer. A user's input is first recorded as their approval of that
 * answer, since it is through feedback that rows, examples and cached answers are erased.
 */
export async function preferredRows({ records, judging }: RecordedContext, name: string) {
  const rows = new Map<string, Record<string, unknown>>();
  for (const { key, input, best, user, ...lesson } of await judging.lessons(name)) {
    if (!best || rows.has(key)) continue;
    const approval = { type: "USER_POSITIVE", name: best.name, version: best.version, output: best.text } as const;
    const feedback =
      user === undefined
        ? lesson.feedback
        : (
            await records.addFeedback({
              ...approval,
              id: judgedPrefix + hashOf([user, key, approval]).slice(0, 32),
              user,
              input,
            })
          ).id;
    rows.set(key, { ...input, expected: best.text, ...(feedback && { [feedbackColumn]: feedback }) });
  }
  const table = tableFrom(`judgments:${name}`, [...rows.values()], "judgment of this prompt that prefers an answer");
  return { table, inputs: table.columns.filter((column) => column !== "expected" && column !== feedbackColumn) };
}
