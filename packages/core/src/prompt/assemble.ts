import { WhetstoneError } from "../error.js";
import type { Message } from "../ports/model.js";
import { holdsMessages, readConversation } from "./conversation.js";
import type { DotpromptEngine } from "./dotprompt.js";
import { repliesOf } from "./example-replies.js";
import { layoutOf, type Turn } from "./layout.js";
import type { Example, Prompt, SlotSection } from "./prompt.js";
import { lookUp, requireVariables, type Variables } from "./template.js";
import { inputMeets } from "./variants/match.js";

/** The messages for one input, given the examples to show. */
export function assemble(prompt: Prompt, variables: Variables, examples: readonly Example[]): Message[] {
  const { turns, input, examplesAt, addOns, required } = layoutOf(prompt);
  requireVariables(required, variables);
  requirePlaceForHistory(prompt, variables);
  const messages: Message[] = [];
  for (let at = 0; at < turns.length; at++) {
    const turn = turns[at] as Turn | SlotSection;
    if (at === examplesAt && input) {
      for (const [position, example] of examples.entries()) {
        messages.push(message(input, example.input), ...repliesOf(example, position));
      }
    }
    if ("slot" in turn) messages.push(...readConversation(lookUp(variables, turn.slot), turn.slot));
    else messages.push(message(turn, variables));
    if (turn === input && addOns.length > 0) extend(messages, messages.length - 1, "user", prompt, variables);
  }
  if (addOns.length === 0) return messages;
  if (!input) extend(messages, messages.length, "user", prompt, variables);
  extend(messages, 0, "system", prompt, variables);
  return messages;
}

function message({ role, templates }: Turn, variables: Variables): Message {
  let content: string | undefined;
  for (const template of templates) {
    const text = template.render(variables);
    content = content === undefined ? text : `${content}\n\n${text}`;
  }
  return { role, content: content ?? "" };
}

/** Appends the add-ons of this role to the message at `at` if it has the role, and otherwise puts them there as a message. */
function extend(messages: Message[], at: number, role: "system" | "user", prompt: Prompt, variables: Variables): void {
  const paragraphs = layoutOf(prompt)
    .addOns.filter((addOn) => (addOn.role ?? "user") === role && inputMeets(addOn, variables))
    .map(({ template }) => template.render(variables));
  if (paragraphs.length === 0) return;
  const own = messages[at]?.role === role ? [messages[at].content] : [];
  messages.splice(at, own.length, { role, content: [...own, ...paragraphs].join("\n\n") });
}

type Assembler = (variables: Variables, examples: readonly Example[]) => Message[];

export async function dotpromptAssembler(prompt: Prompt, engine: DotpromptEngine): Promise<Assembler> {
  const run = await engine(prompt);
  const { required } = layoutOf(prompt);
  const added = layoutOf(prompt).turns.filter((turn) => "role" in turn);
  const isAsking = (turn: object): turn is Message => "role" in turn && turn.role === "user";
  return (variables, examples) => {
    requireVariables(required, variables);
    const turns = run(variables);
    const input = turns.findLast(isAsking);
    requirePlaceForHistory(prompt, variables);
    const examplesAt = turns.findIndex((turn) => turn === input || "slot" in turn);
    const shown = examples.flatMap((example, position): Message[] => {
      const asked = run(example.input).findLast(isAsking);
      if (asked && input) return [asked, ...repliesOf(example, position)];
      throw new WhetstoneError("INVALID_PROMPT", "Examples need a user message, and the template made none.");
    });
    const messages = turns.flatMap((turn, at) => [
      ...(at === examplesAt ? shown : []),
      ...("slot" in turn ? readConversation(lookUp(variables, turn.slot) ?? [], turn.slot) : [turn]),
    ]);
    const system = added.map((turn) => message(turn, variables).content).filter((text) => text.trim() !== "");
    if (system.length === 0) return messages;
    // Many servers take only one system message.
    const own = messages[0]?.role === "system" ? messages.splice(0, 1).map(({ content }) => content.trimEnd()) : [];
    return [{ role: "system", content: [...own, ...system].join("\n\n") }, ...messages];
  };
}

/** Dotprompt adds a conversation wherever one is given. Here it would be dropped, and the model would answer without it. */
function requirePlaceForHistory(prompt: Prompt, { history }: Variables): void {
  if (history === undefined || layoutOf(prompt).variables.includes("history") || !holdsMessages(history)) return;
  throw new WhetstoneError("INVALID_PROMPT", 'The prompt has no place for the "history" given.', {
    hint: "Add a slot of that name, or {{history}} in a .prompt file.",
  });
}
