import { type AnswerCache, hashOf } from "@x/core";
import type { Database, Queries } from "../database.js";
import { parts } from "./add.js";

/** A tag is live while it has sources. They are deleted together, so a run that outlasts an erasure stores no more. */
export async function taggedAnswers({ read, write }: Database, feedbackIds: readonly string[]): Promise<AnswerCache> {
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

  await write(async (db) => {
    if (await isLive(db)) return;
    for (const part of parts(ids)) {
      const found = await db.selectFrom("feedback").select("id").where("id", "in", part).execute();
      if (found.length < part.length) return;
    }
    for (const part of parts(ids)) {
      const rows = part.map((id) => ({ tag, feedback_id: id }));
      await db.insertInto("tag_sources").values(rows).execute();
    }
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
