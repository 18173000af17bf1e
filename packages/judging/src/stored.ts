import type { BlindChoice, BlindTest, DocumentChange, Store, StoredDocument, Variables } from "@x/core";
import { documentsOf, WhetstoneError } from "@x/core";

export interface JudgingContext {
  readonly store: Pick<Store, "documents" | "looks">;
  /** Whole milliseconds since 1970. */
  now(): number;
  newId(): string;
}

/**
 * A test is listed under its prompt's name, and the others under the test's id. An input becomes a pair once both
 * prompts have answered it. Who judged a pair is kept apart, since a document can be erased with only one user.
 */
export const kinds = { test: "blind-test", input: "blind-input", pair: "blind-pair", reviewer: "blind-reviewer" };

export interface Head<Setup = unknown>
  extends Pick<BlindTest, "id" | "createdAt" | "baseline" | "candidate" | "judgedBy" | "margin" | "look" | "inputs"> {
  /** Decides the sides. It is never shown. */
  readonly secret: string;
  /** Its look is counted with the first judgment. */
  readonly isUncounted?: boolean;
  readonly isSealed?: boolean;
  /** What the host needs to run the two prompts again. */
  readonly setup: Setup;
}

/** With whom a document is erased: a user, or any of the feedback that it quotes. */
export interface Owners {
  readonly user?: string;
  /** The feedback that the input was made of. */
  readonly feedback?: string;
  /** The feedback behind the prompts' examples, which an answer may quote. */
  readonly quoted?: readonly string[];
}

export interface Input extends Owners {
  readonly key: string;
  readonly number: number;
  readonly input: Variables;
  readonly columns: Variables;
}

export interface Answer {
  readonly text: string;
  /** It is no answer to learn from: it failed by the prompt, or it calls tools. */
  readonly isPartial?: boolean;
}

export interface Pair extends Omit<Input, "columns"> {
  /** Absent where there is nothing to judge. */
  readonly answers?: { readonly baseline: Answer; readonly candidate: Answer };
  /** The provider failed on it, while it answered others. */
  readonly isLost?: boolean;
  /** A hash of who has it or has judged it, and until when nobody else gets it. */
  readonly seat?: { readonly id: string; readonly until: number };
  readonly judged?: { readonly choice: BlindChoice; readonly at: number };
}

/** Lists come newest first, so the first input is given the latest time. */
const firstAt = 1e9;

export function placeOf(kind: string, test: string, { key, number }: Pick<Input, "key" | "number">) {
  return { kind, id: `${test}.${key}`, group: test, at: firstAt - number };
}

export function changeOf(kind: string, test: string, body: Input | Pair, expected: number | null): DocumentChange {
  const sources = new Set([body.feedback ?? [], body.quoted ?? []].flat());
  return { ...placeOf(kind, test, body), body, expected, user: body.user, sources: [...sources] };
}

export function headChange(body: Head, expected: number | null): DocumentChange {
  return { kind: kinds.test, id: body.id, group: body.baseline.name, at: body.createdAt, body, expected };
}

export async function allOf<Body>({ store }: JudgingContext, kind: string, group: string) {
  const found: StoredDocument<Body>[] = [];
  for await (const document of documentsOf<Body>(store.documents, { kind, group })) found.push(document);
  return found;
}

export async function headOf<Setup>({ store }: JudgingContext, id: string): Promise<StoredDocument<Head<Setup>>> {
  const stored = await store.documents.get<Head<Setup>>(kinds.test, id);
  if (stored) return stored;
  throw new WhetstoneError("NOT_FOUND", `There is no blind test ${JSON.stringify(id)}.`);
}

export async function changeHead(context: JudgingContext, id: string, change: Partial<Head>): Promise<void> {
  for (;;) {
    const { body, revision } = await headOf(context, id);
    if (await context.store.documents.write([headChange({ ...body, ...change }, revision)])) return;
  }
}

export interface State {
  readonly head: Head;
  /** In the test's order. */
  readonly pairs: readonly StoredDocument<Pair>[];
  readonly hasInputs: boolean;
}

export async function stateOf(context: JudgingContext, id: string): Promise<State> {
  const { body: head } = await headOf(context, id);
  // In this order, an input that is answered meanwhile is seen twice at worst, and never missed.
  const inputs = await context.store.documents.list({ kind: kinds.input, group: id, limit: 1 });
  return { head, pairs: await allOf<Pair>(context, kinds.pair, id), hasInputs: inputs.length > 0 };
}
