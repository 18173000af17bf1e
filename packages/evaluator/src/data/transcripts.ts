// Rows that are whole conversations, as files for fine-tuning hold them.

import type { Place } from "@x/core";
import {
  asText,
  counted,
  isSlot,
  isWhetstoneError,
  type Message,
  type Prompt,
  readConversation,
  variablesOf,
  WhetstoneError,
} from "@x/core";
import { structureOf } from "../scorers/json-value.js";
import type { TableRecord } from "./table.js";
import { findColumn, isObject, type Table, tableOfRecords } from "./table.js";

const speakers: Record<string, string> = { human: "user", gpt: "assistant", bot: "assistant", chatgpt: "assistant" };

/** ShareGPT writes `{ from, value }` for `{ role, content }`. */
function turnsIn(cell: unknown): unknown[] | undefined {
  const list = typeof cell === "string" ? structureOf(cell) : cell;
  if (!Array.isArray(list)) return undefined;
  return list.map((turn) =>
    isObject(turn) && "from" in turn
      ? { role: speakers[asText(turn.from ?? "")] ?? turn.from, content: turn.value }
      : turn,
  );
}

const fieldOf = (table: Table) =>
  ["messages", "conversations", "conversation"].map((name) => findColumn(table, name)).find(Boolean);

function refuse(problem: string, place: Place, hint?: string): never {
  throw new WhetstoneError("INVALID_DATA", problem, { place, hint });
}

function messagesAt({ values, place }: TableRecord, field: string): Message[] {
  try {
    return readConversation(turnsIn(values[field]) ?? values[field], field);
  } catch (error) {
    if (!isWhetstoneError(error)) throw error;
    return refuse(error.problem, { ...place, field: error.place?.field }, error.hint);
  }
}

/** Where a table has whole conversations and no answers: takes each one's last reply out of it, as the answer. */
export function withLastReplies(table: Table): Table {
  const field = fieldOf(table);
  const isReply = (turn: unknown) => isObject(turn) && turn.role === "assistant";
  if (!field || findColumn(table, "expected") || !isReply(turnsIn(table.records[0]?.values[field])?.at(-1)))
    return table;
  let unanswered = 0;
  const records = table.records.map((record) => {
    const { values, place } = record;
    const all = messagesAt(record, field);
    const last = all.findLastIndex(isReply);
    const reply = all[last] ?? refuse("This conversation has no reply to take for the answer.", { ...place, field });
    unanswered += Number(last < all.length - 1);
    const calls = reply.toolCalls?.map(({ name, arguments: given }) => ({ name, arguments: given }));
    return {
      values: { ...values, [field]: all.slice(0, last), expected: calls?.length ? asText(calls) : reply.content },
      place,
    };
  });
  const warning = `In ${counted(unanswered, "conversation")}, the turns after the last reply are left out.`;
  return tableOfRecords(records, table.file, [...table.warnings, ...(unanswered > 0 ? [warning] : [])]);
}

/**
 * Fills what the prompts lack from a table's conversations. The last reply is the answer, unless there is one. What
 * comes before fills the prompts' slot, except that the last user message fills their one other variable.
 */
export function splitTranscripts(
  given: Table,
  prompts: readonly Prompt[],
  variables: readonly string[] = prompts.flatMap(variablesOf),
): Table {
  const field = fieldOf(given);
  if (!field || !turnsIn(given.records[0]?.values[field])) return given;
  const sections = prompts.flatMap((prompt) => prompt.sections);
  const slot = sections.find(isSlot)?.slot ?? variables.find((name) => name === "history");
  const open = [...new Set(variables)].filter((name) => name !== slot && findColumn(given, name) === undefined);
  // Columns hold all that the prompts need, or more is missing than a conversation can give.
  if (open.length > 1 || (open.length === 0 && (slot === undefined || (slot !== field && findColumn(given, slot)))))
    return given;
  const table = withLastReplies(given);
  if (table === given && (!findColumn(given, "expected") || slot === field)) return given;

  const [asking] = open;
  const keepsSystem = slot !== undefined && !sections.some((section) => "role" in section && section.role === "system");
  let dropped = 0;
  const records = table.records.map((record) => {
    const place = { ...record.place, field };
    const all = messagesAt(record, field);
    const before = all.filter(({ role }) => keepsSystem || role !== "system");
    dropped += Number(before.length < all.length);
    const question = asking === undefined ? undefined : before.pop();
    if (asking !== undefined && question?.role !== "user")
      refuse(
        `No user message stands before the answer, to fill "${asking}".`,
        place,
        "Use a prompt that ends in its slot.",
      );
    if (slot === undefined && before.length > 0)
      refuse(
        "The prompt has no place for this conversation's earlier turns.",
        place,
        "Add a section { slot: history } to it.",
      );
    const { [field]: _, ...others } = record.values;
    return {
      values: { ...others, ...(slot && { [slot]: before }), ...(asking && { [asking]: question?.content }) },
      place: record.place,
    };
  });
  const warning = `The system messages of ${dropped} conversations are left out, since the prompt takes their place.`;
  return tableOfRecords(records, table.file, [...table.warnings, ...(dropped > 0 ? [warning] : [])]);
}
