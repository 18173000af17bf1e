import type { Message } from "@x/core";
import { paragraphs } from "../build/assemble.js";
import type { Wording } from "../language.js";
import { phrases } from "../phrases.js";
import { exchange, type Outcome, outcomeOf, type Session } from "./session.js";

export interface SubAnswer {
  readonly question: string;
  readonly answer: string;
}

/** One conversation that only grows, so each step sees the answers before it and each request extends the last. */
export async function subQuestions(
  session: Session,
  { steps, plan }: { steps: number; plan: Wording },
): Promise<Outcome & { subAnswers: SubAnswer[] }> {
  const { say, ask } = session;
  const cue = paragraphs(say(plan), `${say(phrases.listForm)} ${steps}`);
  const turns: Message[] = [];
  const subAnswers: SubAnswer[] = [];
  let { text } = await ask(cue);
  for (const question of questionsIn(text).slice(0, steps)) {
    turns.push(...exchange(text, `${say(phrases.subQuestion)} ${question}`));
    ({ text } = await ask(cue, { turns }));
    subAnswers.push({ question, answer: text.trim() });
  }
  turns.push(...exchange(text, session.closing(phrases.conclude)));
  return { ...outcomeOf(await ask(cue, { turns })), subAnswers };
}

/** The items of a list or, where the model wrote none, the lines that ask something. */
function questionsIn(reply: string): string[] {
  const lines = reply.split("\n").map((line) => line.trim());
  const items = (pattern: RegExp) => lines.flatMap((line) => pattern.exec(line)?.[1] ?? []);
  const forms = [/^\**\p{Nd}+(?:[.)]\** | ?[-–:] |[、．])\s*(\S.*)$/u, /^[-*•] +(\S.*)$/, /^(.+[?؟？])\**$/];
  return [...new Set(forms.map(items).find((found) => found.length > 0))];
}
