import { definePrompt, forModel, isWhetstoneError, type Prompt, type Random, shuffled } from "@x/core";
import { models, words } from "./samples.js";

export function choices(random: Random) {
  const pick = <T>(items: readonly T[]) => items[Math.floor(random() * items.length)] as T;
  const maybe = <T>(chance: number, make: () => T) => (random() < chance ? make() : undefined);
  const some = <T>(most: number, make: (at: number) => T) =>
    Array.from({ length: Math.floor(random() * (most + 1)) }, (_, at) => make(at));
  return { pick, maybe, some };
}

/** A valid prompt of sections, slots, examples, overrides and add-ons. Each text differs, so a wrong one shows. */
export function anyPrompt(random: Random): Prompt {
  const { pick, maybe, some } = choices(random);
  let count = 0;
  const text = () => `${++count}${pick(["", "{{a}}", "{{a}}", "{{b}}"])}`;
  const section = () =>
    maybe(0.15, () => ({ slot: "history" })) ?? {
      role: pick(["system", "system", "user", "user", "assistant"] as const),
      content: text(),
      name: maybe(0.6, () => `s${count}`),
      frozen: maybe(0.3, () => true),
    };
  const pool = () =>
    some(2, () => ({
      input: { a: pick([count, { z: 1e21, 7: 1e-7 }]), b: "é" },
      output: text(),
      ...maybe(0.2, calls),
    }));
  const calls = () => ({
    output: pick(["", "Done"]),
    toolCalls: [
      { name: "f", arguments: { n: 1e21 }, result: pick([undefined, "ok", { n: 1e-7 }]) },
      ...some(2, () => ({ name: "g", arguments: {}, parallel: maybe(0.5, () => true as const) })),
    ],
  });
  const word = () => maybe(0.6, () => maybe(0.3, () => shuffled(words, random).slice(0, 3)) ?? pick(words));
  const match = () => maybe(0.2, () => ({ model: pick(models.slice(0, 2)) })) ?? { family: word(), tier: word() };
  const override = () => {
    const fits = match();
    const whole = "model" in fits ? maybe(0.4, () => [section(), section()]) : undefined;
    return {
      name: `o${++count}`,
      ...fits,
      ...(whole
        ? { sections: whole }
        : { system: maybe(0.6, () => pick(["", text(), text()])), user: maybe(0.5, text) }),
      examples: maybe(0.2, () => ({ pool: pool() })),
      settings: maybe(0.3, () => pick([{}, { maxTokens: count }])),
      strategy: maybe(0.05, () => ({ name: pick(["simple", "cot"] as const) })),
    };
  };
  const addOn = () => ({
    name: `a${++count}`,
    when: { ...maybe(0.3, match), variable: maybe(0.6, () => pick(["b", "c", "history"])) },
    role: pick([undefined, "system", "user"] as const),
    content: text(),
  });
  for (;;) {
    try {
      const prompt = definePrompt({
        syntax: "double",
        sections: [section(), ...some(4, section)],
        examples: maybe(0.4, pool),
        settings: maybe(0.3, () => ({ temperature: 1 })),
        tools: maybe(0.1, () => [{ name: "f", parameters: {} }]),
        outputSchema: maybe(0.1, () => ({})),
        strategy: maybe(0.03, () => ({ name: "cot" as const })),
        variants: maybe(0.85, () => ({ overrides: some(4, override), addOns: some(2, addOn) })),
      });
      for (const model of models) forModel(prompt, model);
      return prompt;
    } catch (error) {
      if (!isWhetstoneError(error, "INVALID_PROMPT")) throw error;
    }
  }
}
