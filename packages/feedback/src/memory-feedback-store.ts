import type {
  ExampleRecord,
  ExecutionRecord,
  FeedbackFilter,
  FeedbackRecord,
  FeedbackStore,
  ModelResponse,
  RecordPage,
  SealedRecord,
} from "@x/core";
import { feedbackTypes } from "./types.js";

type AnyRecord = SealedRecord & Partial<Pick<FeedbackRecord, "name" | "version" | "type" | "executionId">>;

/** A store that lasts as long as the process. Each query reads every record, so it suits tests and small amounts. */
export function memoryFeedbackStore(): FeedbackStore {
  const executions = new Map<string, ExecutionRecord>();
  const feedback = new Map<string, FeedbackRecord>();
  const examples = new Map<string, ExampleRecord>();
  const answers = new Map<string, ModelResponse>();
  const runs = new Set<{ sources: readonly string[]; keys: Set<string> }>();
  const executionOf = ({ executionId }: AnyRecord) => (executionId ? executions.get(executionId) : undefined);

  function select<T extends AnyRecord>(table: Map<string, T>, query: FeedbackFilter & Partial<RecordPage>): T[] {
    const { name, version, type, since = -Infinity, until = Infinity, after } = query;
    const [ids, executionIds] = [query.ids, query.executionIds].map((list) => list && new Set(list));
    return [...table.values()].filter((record) => {
      const owner = record.name === undefined ? executionOf(record) : record;
      return (
        (name === undefined || owner?.name === name) &&
        (version === undefined || owner?.version === version) &&
        (type === undefined || record.type === type) &&
        record.at >= since &&
        record.at < until &&
        (!after || newestFirst(after, record) < 0) &&
        (!ids || ids.has(record.id)) &&
        (!executionIds || executionIds.has(record.executionId ?? ""))
      );
    });
  }

  const page = <T extends AnyRecord>(table: Map<string, T>, query: FeedbackFilter & RecordPage) =>
    structuredClone(select(table, query).sort(newestFirst).slice(0, query.limit));

  function removeFeedback(records: readonly FeedbackRecord[]) {
    const removed = { feedback: drop(feedback, records), answers: 0 };
    for (const run of runs) {
      if (run.sources.every((id) => feedback.has(id))) continue;
      for (const key of run.keys) if (answers.delete(key)) removed.answers++;
      runs.delete(run);
    }
    const orphans = [...examples.values()].filter(({ feedbackId }) => !feedback.has(feedbackId));
    return { ...removed, examples: drop(examples, orphans) };
  }

  return {
    async add(given) {
      const batch = structuredClone(given);
      const added = { executions: insert(executions, batch.executions), feedback: insert(feedback, batch.feedback) };
      const sourced = batch.examples?.filter(({ feedbackId }) => feedback.has(feedbackId));
      return { ...added, examples: insert(examples, sourced) };
    },
    executions: async (query) => page(executions, query),
    feedback: async (query) => page(feedback, query),
    examples: async (query) => page(examples, query),
    tally: async (filter) =>
      feedbackTypes.flatMap((type) => {
        const found = (filter.type ?? type) === type ? select(feedback, { ...filter, type }) : [];
        const sum = (power: number) => found.reduce((total, { severity }) => total + severity ** power, 0);
        return found.length > 0 ? { type, count: found.length, severitySum: sum(1), severitySquares: sum(2) } : [];
      }),
    async executedVersions(filter) {
      const found = select(executions, filter).map(({ name, version }) => ({ name, version }));
      return [...new Map(found.map((each) => [JSON.stringify(each), each])).values()];
    },
    async remove(filter, options) {
      const used = new Set(options?.examples ? [] : [...examples.values()].map(({ feedbackId }) => feedbackId));
      const found = select(feedback, filter);
      const removed = removeFeedback(found.filter(({ id }) => !used.has(id)));
      const judged = new Set([...feedback.values()].map(({ executionId }) => executionId));
      const unjudged = select(executions, filter).filter(({ id }) => !judged.has(id));
      return { executions: drop(executions, unjudged), ...removed, kept: found.length - removed.feedback };
    },
    async erase(user) {
      const removed = removeFeedback(
        [...feedback.values()].filter((record) => record.user === user || executionOf(record)?.user === user),
      );
      const theirs = [...executions.values()].filter((record) => record.user === user);
      return { executions: drop(executions, theirs), ...removed };
    },
    async answersFor(sources) {
      const run = { sources: [...sources], keys: new Set<string>() };
      if (sources.length > 0 && sources.every((id) => feedback.has(id))) runs.add(run);
      return {
        async get(key) {
          if (answers.has(key)) run.keys.add(key);
          return structuredClone(answers.get(key));
        },
        async set(key, response) {
          if (!runs.has(run)) return;
          run.keys.add(key);
          answers.set(key, structuredClone(response));
        },
      };
    },
  };
}

function newestFirst(a: Pick<SealedRecord, "at" | "id">, b: Pick<SealedRecord, "at" | "id">): number {
  return b.at - a.at || byCodePoints(b.id, a.id);
}

/** The order of UTF-8 bytes, which the databases use. JavaScript's own order differs for characters such as emoji. */
function byCodePoints(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

function insert<T extends SealedRecord>(table: Map<string, T>, records: readonly T[] = []): number {
  const before = table.size;
  for (const record of records) if (!table.has(record.id)) table.set(record.id, record);
  return table.size - before;
}

function drop(table: Map<string, unknown>, records: readonly SealedRecord[]): number {
  for (const { id } of records) table.delete(id);
  return records.length;
}
