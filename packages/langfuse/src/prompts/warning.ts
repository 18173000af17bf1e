import { isWhetstoneError, type Move } from "@x/core";
import type { LangfuseContext } from "../context.js";
import { noteKind } from "./notes.js";
import { formOf, typeOf } from "./serve.js";

const forms = ["a string", "a list of messages"];

/** Whether a version of this prompt came by Langfuse's routes, so that its SDKs are likely to fetch it. */
export async function isFromLangfuse({ store }: LangfuseContext, name: string): Promise<boolean> {
  return (await store.documents.list({ kind: noteKind, group: name.normalize("NFC"), limit: 1 })).length > 0;
}

/** How a label's move would break an application on a Langfuse SDK, if the prompt may have one. */
export async function langfuseWarning(
  context: LangfuseContext,
  { name, from, to }: Pick<Move, "name" | "from" | "to">,
) {
  if (to === undefined || !(await isFromLangfuse(context, name))) return undefined;
  async function servedAs(id: string) {
    const version = await context.registry.get({ name, id });
    try {
      return { number: version.number, type: typeOf((await formOf(context, version)).template) };
    } catch (error) {
      if (!isWhetstoneError(error, "INVALID_PROMPT")) throw error;
      return { refusal: error.problem };
    }
  }
  const { number, type, refusal } = await servedAs(to);
  if (refusal) return `${refusal} An application on that SDK fails when it asks for this version.`;
  const before = from === undefined ? undefined : (await servedAs(from)).type;
  if (before === undefined || before === type) return undefined;
  const [made, expected] = type === "text" ? forms : forms.toReversed();
  return `A Langfuse SDK makes ${made} of version ${number} of "${name}", and an application on it may expect ${expected}.`;
}
