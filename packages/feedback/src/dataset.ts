import type { FeedbackRecord } from "@x/core";
import {
  asText,
  complaintColumns,
  type FeedbackStore,
  limits,
  lookUp,
  type RecordFilter,
  type Variables,
  WhetstoneError,
} from "@x/core";
import { type FeedbackEntry, feedbackPages, type Windowed, withExecutions } from "./read.js";
import { isFailure } from "./types.js";

/** The column in which a row carries the id of its feedback. */
export const feedbackColumn = "whetstone_feedback";

export interface DatasetOptions extends RecordFilter, Windowed {
  /** The variables that make a row. Default: all that were recorded. */
  readonly variables?: readonly string[];
  /** Those of `variables` that a row can do without. */
  readonly optional?: readonly string[];
  /** What to call the answer column. Default: `expected`. */
  readonly expected?: string;
}

export interface Dataset {
  /** The newest first. */
  readonly rows: Record<string, unknown>[];
  /** Corrections and approvals that make no row, for want of an input, a variable or an answer. */
  readonly incomplete: number;
}

/**
 * A row for each execution's latest correction or approval. A later complaint withdraws an approval. Where there is
 * neither, the latest thumbs-down with a comment makes a row that has the complaint in place of an answer.
 */
export async function buildDataset(store: FeedbackStore, options: DatasetOptions): Promise<Dataset> {
  const { variables, optional = [], expected = "expected", ...filter } = options;
  const rows: Dataset["rows"] = [];
  let incomplete = 0;
  const seen = new Map<string, "answered" | "doubted">();
  /** The row of each execution's complaint, which an earlier correction makes needless. */
  const complaints = new Map<string, Variables | undefined>();
  for await (const page of feedbackPages(store, filter)) {
    const answers = page.filter((record) => {
      const { executionId: id, correction } = record;
      const later = id && seen.get(id);
      const answers = later !== "answered" && (correction !== undefined || !(later || isFailure(record)));
      if (id && (answers || !later)) seen.set(id, answers ? "answered" : "doubted");
      const complains = !answers && later !== "answered" && isComplaint(record) && !complaints.has(id ?? record.id);
      if (complains) complaints.set(id ?? record.id, undefined);
      return answers || complains;
    });
    for (const entry of await withExecutions(store, answers)) {
      const { input, answer } = solvedBy(entry);
      const cells = (variables ?? Object.keys(input)).map((name) => [name, lookUp(input, name)] as const);
      const taken = cells.find(([name]) => name === expected || name === feedbackColumn);
      if (taken || expected === feedbackColumn) {
        throw new WhetstoneError("INVALID_ARGUMENT", `Two columns would be named "${taken?.[0] ?? expected}".`, {
          hint: "Give the answer column another name with --expected.",
        });
      }
      const whole =
        cells.every(([name, value]) => value != null || optional.includes(name)) &&
        cells.some(([, value]) => asText(value ?? "").trim());
      if (isComplaint(entry)) {
        const said = { [complaintColumns.comment]: entry.comment, [complaintColumns.answer]: answer ?? "" };
        const row = whole ? withDetails({ ...Object.fromEntries(cells), [expected]: "", ...said }, entry) : undefined;
        complaints.set(entry.executionId ?? entry.id, row);
        if (row) rows.push(row);
      } else if (!whole || !answer?.trim()) incomplete++;
      else rows.push(withDetails({ ...Object.fromEntries(cells), [expected]: answer }, entry));
    }
    if (rows.length > limits.dataRows) {
      throw new WhetstoneError("LIMIT_EXCEEDED", `There are more than ${limits.dataRows.toLocaleString("en")} rows.`, {
        hint: "Take a shorter time range.",
      });
    }
  }
  const needless = new Set([...complaints].flatMap(([id, row]) => (seen.get(id) === "answered" ? [row] : [])));
  return { rows: rows.filter((row) => !needless.has(row)), incomplete };
}

const isComplaint = ({ type, comment, correction }: FeedbackRecord) =>
  type === "USER_NEGATIVE" && correction === undefined && Boolean(comment?.trim());

/** Adds who asked and the metadata, so that rows can be grouped and sliced by them, and then the feedback's id. */
function withDetails(row: Variables, { id, user, metadata, execution }: FeedbackEntry): Record<string, unknown> {
  const columns = new Map(Object.entries(row));
  const asker = execution?.user ?? user;
  if (asker !== undefined) columns.set(columns.has("user") ? "whetstone_user" : "user", asker);
  for (const [key, value] of Object.entries({ ...metadata, ...execution?.metadata })) {
    // An application's keys must not pass for a variable, an assertion or a column of Whetstone's own.
    const isTaken = columns.has(key) || /^\s*(?:_|whetstone|$)|^(?:user|expected|label_source)$/i.test(key);
    columns.set(isTaken ? `metadata.${key}` : key, value);
  }
  return { ...Object.fromEntries(columns), [feedbackColumn]: id };
}

function solvedBy({ input, output, correction, execution }: FeedbackEntry): { input: Variables; answer?: string } {
  // What a reader saw before they stopped a stream is no whole answer.
  const answer = correction ?? output ?? (execution?.stopped ? undefined : execution?.output);
  return { input: input ?? execution?.input ?? {}, answer };
}

/**
 * A row as it was before CSV turned its values into text and put an apostrophe before whatever looks like a formula.
 * A cell that somebody edited stays as it is.
 */
export function restoreRow(row: Variables, entry: FeedbackEntry): Record<string, unknown> {
  const { input, answer } = solvedBy(entry);
  return Object.fromEntries(
    Object.entries(row).map(([column, cell]) => {
      const originals = [lookUp(input, column), answer, entry.comment].filter((value) => value !== undefined);
      return [column, originals.find((value) => cell === asText(value) || cell === `'${asText(value)}`) ?? cell];
    }),
  );
}

/** The id of the feedback that a row was made of, or an empty text for any other row. */
export function feedbackIdOf(row: Variables): string {
  return asText(row[feedbackColumn] ?? "");
}
