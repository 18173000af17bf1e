// Rows that are whole conversations, as files for fine-tuning hold them.
import {
  asText,
  isSlot,
  isWhetstoneError,
  type Message,
  type Prompt,
  readConversation,
  variablesOf,
  WhetstoneError,
} from "@x/core";
import { structureOf } from "../scorers/json-value.js";
import { findColumn, isObject, type Table, tableOfRecords } from "./table.js";

const speakers: Record<string, string> = { human: "user", gpt: "assistant", bot: "assistant", chatgpt: "assistant" };

/** ShareGPT writes `{ from, value }` for `{ role, content }`. */
function turnsIn(cell: unknown): unknown[] | undefined {
  const list = typeof cell === "string" ? structureOf(cell) : cell;
  if (!Array.isArray(list)) return undefined;
  return list.map((turn) =>
    isObject(turn) && "from" in turn ? { role: speakers[String(turn.from)] ?? turn.from, content: turn.value } : turn,
  );
}

/**
 * Where a table has conversations and no answers: makes each one's last reply the answer. What comes before it fills
 * the prompts' slot, except that the last user message fills their one other variable, if they have one.
 */
export function splitTranscripts(
  table: Table,
  prompts: readonly Prompt[],
  variables: readonly string[] = prompts.flatMap(variablesOf),
): Table {
  const field = ["messages", "conversations", "conversation"].map((name) => findColumn(table, name)).find(Boolean);
  const isReply = (turn: unknown) => isObject(turn) && turn.role === "assistant";
  if (!field || findColumn(table, "expected") || !isReply(turnsIn(table.records[0]?.values[field])?.at(-1)))
    return table;

  const sections = prompts.flatMap((prompt) => prompt.sections);
  const slot = sections.find(isSlot)?.slot ?? variables.find((name) => name === "history");
  const open = [...new Set(variables)].filter((name) => name !== slot && findColumn(table, name) === undefined);
  // Columns hold all that the prompts need, or more is missing than a conversation can give.
  if (open.length > 1 || (open.length === 0 && (slot === undefined || (slot !== field && findColumn(table, slot)))))
    return table;
  const [asking] = open;
  const keepsSystem = slot !== undefined && !sections.some((section) => "role" in section && section.role === "system");

  let dropped = 0;
  const records = table.records.map(({ values, place }) => {
    function refuse(problem: string, hint?: string, inner = field): never {
      throw new WhetstoneError("INVALID_DATA", problem, { place: { ...place, field: inner }, hint });
    }
    let all: Message[];
    try {
      all = readConversation(turnsIn(values[field]) ?? values[field], field);
    } catch (error) {
      if (!isWhetstoneError(error)) throw error;
      refuse(error.problem, error.hint, error.place?.field);
    }
    const last = all.findLastIndex(({ role }) => role === "assistant");
    const reply = all[last] ?? refuse("This conversation has no reply to take for the answer.");
    const before = all.slice(0, last).filter(({ role }) => keepsSystem || role !== "system");
    dropped += Number(before.length < last);
    const question = asking === undefined ? undefined : before.pop();
    if (asking !== undefined && question?.role !== "user")
      refuse(
        `No user message stands before the last reply, to fill "${asking}".`,
        "Use a prompt that ends in its slot.",
      );
    if (slot === undefined && before.length > 0)
      refuse(
        "The prompt has no place for this conversation's earlier turns.",
        "Add a section { slot: history } to it.",
      );
    const calls = reply.toolCalls?.map(({ name, arguments: given }) => ({ name, arguments: given }));
    const { [field]: _, ...others } = values;
    const filled = { ...(slot && { [slot]: before }), ...(asking && { [asking]: question?.content }) };
    return { values: { ...others, ...filled, expected: calls?.length ? asText(calls) : reply.content }, place };
  });
  const warning = `The system messages of ${dropped} conversations are left out, since the prompt takes their place.`;
  return tableOfRecords(records, table.file, dropped > 0 ? [warning] : []);
}
