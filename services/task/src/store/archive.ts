import { type Array as Arr, Effect } from "effect"
import type { Kysely } from "kysely"
import type { Dialect, Run } from "./dialect.ts"
import { eventsOf } from "./rows.ts"
import type { Tables } from "./tables.ts"

/** The reads and deletes behind export and purge. Deletes run only under the lock. */
export const makeArchive = (db: Kysely<Tables>, list: Dialect["list"], run: Run) => {
  const valuesOf = (ids: ReadonlyArray<number>) => db.selectFrom(list(ids)).select("value")

  return {
    /** Ids follow the clock, so the primary key is an index by age. */
    idsBetween: (after: number, before: number, limit: number) => {
      const between = db.selectFrom("task").select("id").where("id", ">", after).where("id", "<", before)
      return Effect.map(run(between.orderBy("id").limit(limit).compile()), (rows) => rows.map(({ id }) => id))
    },

    /** By task id, oldest event first. `ids` must not be empty. */
    histories: (ids: ReadonlyArray<number>) => {
      const query = db.selectFrom("task_event").selectAll().where("task_id", "in", valuesOf(ids))
      return Effect.map(run(query.orderBy("task_id").orderBy("sequence").compile()), (rows) =>
        Map.groupBy(rows.flatMap(eventsOf), ({ taskId }) => taskId),
      )
    },

    dropTasks: (ids: Arr.NonEmptyReadonlyArray<number>) =>
      Effect.forEach(
        [
          db.deleteFrom("task_event").where("task_id", "in", valuesOf(ids)).compile(),
          db.deleteFrom("task_state").where("id", "in", valuesOf(ids)).compile(),
          db.deleteFrom("task").where("id", "in", valuesOf(ids)).compile(),
        ],
        run,
        { discard: true },
      ),

    /** Gives how many went. */
    dropMinutes: (before: number, limit: number) => {
      const old = db.selectFrom("throughput").select("minute").where("minute", "<", before).orderBy("minute")
      const query = db.deleteFrom("throughput").where("minute", "in", old.limit(limit)).returning("minute")
      return Effect.map(run(query.compile()), ({ length }) => length)
    },
  }
}
