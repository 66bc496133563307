import { Effect } from "effect"
import { type Kysely, sql } from "kysely"
import type { Run } from "./dialect.ts"
import { eventsOf } from "./rows.ts"
import type { Tables } from "./tables.ts"

/** The reads behind histories, watchers and the overview. */
export const makeReports = (db: Kysely<Tables>, run: Run) => ({
  /** Up to `commits` rows of history after a sequence number: of one task, or of all. */
  events: (after: number, commits: number, taskId?: number) => {
    const all = db.selectFrom("task_event").selectAll().where("sequence", ">", after).orderBy("sequence").limit(commits)
    return Effect.map(run((taskId === undefined ? all : all.where("task_id", "=", taskId)).compile()), (rows) =>
      rows.flatMap(eventsOf).filter(({ sequence }) => sequence > after),
    )
  },

  /** When the oldest task of a bucket was created. */
  oldestIn: (bucket: string) => {
    const first = db.selectFrom("task_state").select("id").where("bucket", ">=", bucket).where("bucket", "<=", bucket)
    const query = db.selectFrom("task").select("spec").where("id", "=", first.orderBy("bucket").orderBy("id").limit(1))
    return Effect.map(run(query.compile()), ([row]): number | undefined => row && JSON.parse(row.spec).createdAt)
  },

  throughputSince: (minute: number) =>
    run(db.selectFrom("throughput").selectAll().where("minute", ">=", minute).compile()),

  notices: (limit: number) => run(db.selectFrom("notice").selectAll().orderBy("id", "desc").limit(limit).compile()),

  noticeCount: Effect.map(
    Effect.suspend(() =>
      run(
        db
          .selectFrom("notice")
          .select(sql<number>`count(*)`.as("count"))
          .compile(),
      ),
    ),
    ([row]) => row?.count ?? 0,
  ),
})
