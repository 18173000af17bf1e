import { isObject } from "./table.js";

type Fields = Record<string, unknown>;

const objectsAt = (value: unknown, key: string): Fields[] =>
  isObject(value) && Array.isArray(value[key]) ? value[key].filter(isObject) : [];

/** A row for each question, if this is SQuAD's nesting of articles, paragraphs and questions. */
export function squadRows(value: unknown): Fields[] | undefined {
  const rows = objectsAt(value, "data").flatMap((article) =>
    objectsAt(article, "paragraphs").flatMap((paragraph) =>
      objectsAt(paragraph, "qas").map((asked) => {
        const answers = [...new Set(objectsAt(asked, "answers").map(({ text }) => text))];
        // A question that its paragraph cannot answer has the answer `null`.
        const expected = answers.length > 1 ? answers : (answers[0] ?? null);
        return { id: asked.id, title: article.title, context: paragraph.context, question: asked.question, expected };
      }),
    ),
  );
  return rows.length > 0 ? rows : undefined;
}
