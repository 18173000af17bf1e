import { type AnswerCache, hashOf } from "@x/core";
import type { Database, Queries } from "../database.js";
import { storedIds } from "./add.js";

/** A tag is live while it has sources. They are deleted together, so a run that outlasts an erasure stores no more. */
export async function taggedAnswers(
  { read, writeBeside: write }: Database,
  feedbackIds: readonly string[],
): Promise<AnswerCache> {
  const ids = [...new Set(feedbackIds)].sort();
  const tag = hashOf(ids);
  const isLive = async (db: Queries) =>
    (await db.selectFrom("tag_sources").select("tag").where("tag", "=", tag).limit(1).execute()).length > 0;
  const mark = (db: Queries, key: string) =>
    db
      .insertInto("tag_answers")
      .values({ tag, key })
      .onConflict((conflict) => conflict.doNothing())
      .execute();

  await write(async (db, { insert }) => {
    if ((await isLive(db)) || (await storedIds(db, "feedback", ids)).size < ids.length) return;
    const rows = ids.map((id) => ({ tag, feedback_id: id }));
    await insert("tag_sources", rows);
  });

  return {
    async get(key) {
      const row = await read((db) =>
        db
          .selectFrom("answers")
          .leftJoin("tag_answers", (join) => join.onRef("tag_answers.key", "=", "answers.key").on("tag", "=", tag))
          .select(["response", "tag"])
          .where("answers.key", "=", key)
          .executeTakeFirst(),
      );
      if (row?.tag === null) await write(async (db) => (await isLive(db)) && mark(db, key));
      return row && JSON.parse(row.response);
    },
    set: (key, answer) =>
      write(async (db) => {
        if (!(await isLive(db))) return;
        const response = JSON.stringify(answer);
        await mark(db, key);
        await db
          .insertInto("answers")
          .values({ key, response })
          .onConflict((conflict) => conflict.column("key").doUpdateSet({ response }))
          .execute();
      }),
  };
}
