import { definePrompt } from "@x/core";
import fc from "fast-check";

const awkward = [..." \n\n\t\r#:-|>'\"\\{}[]&*!%a1\0\x1b\x85\xa0\u2028\ufeff\ud800é😀", "---", "<<", "null", ": "];
const text = fc.oneof(
  fc.string({ unit: fc.constantFrom(...awkward) }),
  fc.string({ unit: fc.constantFrom("a", "\n", "\n", " ", "\t", "#", "- ", "---") }),
  fc.string({ unit: "binary" }),
);
const word = text.filter((each) => each !== "");
const data = fc.dictionary(text, fc.oneof(text, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 3 });
const section = fc.oneof(
  fc.record({ role: fc.constantFrom("system", "user", "assistant"), content: text, frozen: fc.boolean() }),
  fc.record({ slot: word }),
);
const example = fc.record({ input: fc.record({ text: fc.oneof(text, data) }), output: text });

/** Valid prompts that use every field, with text that is hard on parsers and terminals. */
export const anyPrompt = fc
  .record(
    {
      sections: fc
        .tuple(fc.array(section, { maxLength: 3 }), word, text)
        .map(([first, name, tail]) => [...first, { role: "user" as const, name, content: `{{text}}${tail}` }]),
      examples: fc.record(
        { pool: fc.array(example, { maxLength: 3 }), nearest: fc.record({ retriever: word, count: fc.constant(2) }) },
        { requiredKeys: ["pool"] },
      ),
      settings: fc.record({ temperature: fc.double({ min: 0, max: 2, noNaN: true }), stop: fc.array(word) }),
      tools: fc.uniqueArray(fc.record({ name: word, description: text, parameters: data }), {
        maxLength: 2,
        selector: ({ name }) => name,
      }),
      outputSchema: data,
    },
    { requiredKeys: ["sections"] },
  )
  .map((fields) => definePrompt(fields));
