import type { SqlError } from "@nl-task/sql"
import { Array as Arr, Effect } from "effect"
import { type Kysely, sql } from "kysely"
import type { Task } from "../lifecycle/task.ts"
import type { Run } from "./dialect.ts"
import { type Filter, matches, matchesBucket } from "./filter.ts"
import type { Lookups } from "./lookups.ts"
import { bucketsOf, type Site } from "./site.ts"
import type { Tables } from "./tables.ts"

export interface Page {
  /** Newest first. Without payloads, unless the small ones were asked for. */
  readonly tasks: ReadonlyArray<Task>
  /** The id below which more may match. */
  readonly before: number | undefined
}

/** The entries of one index that share a value. A route is a set of ranges that holds every match. */
type Range = readonly [table: "task" | "task_state", column: string, value: string | number]
type Route = ReadonlyArray<Range> | "all"

/** Tasks are read this many at a time, with a turn for the writer in between. */
const chunkSize = 250
/** A page ends after this many tasks that do not match, so that no filter makes a call slow. */
const mostMisses = 3000
/** An id is the creation time in microseconds, or a little later when many tasks were made at once. */
export const idSlackMs = 2000

const points = (code: string): ReadonlyArray<Range> => [
  ["task", "start_point", code],
  ["task", "end_point", code],
]

const routesOf = (filter: Filter, site: Site): ReadonlyArray<Route> => {
  const { search } = filter
  const routes: Array<Route> = []
  if (search) {
    const byId: ReadonlyArray<Range> = /^\d{1,16}$/.test(search) ? [["task", "id", Number(search)]] : []
    routes.push([
      ["task", "task_no", search.toUpperCase()],
      ["task", "biz_id", search],
      ["task", "vehicle_code", search],
      ...points(search),
      ...byId,
    ])
  }
  if (filter.bizType) routes.push([["task", "biz_type", filter.bizType]])
  if (filter.bizId) routes.push([["task", "biz_id", filter.bizId]])
  if (filter.vehicleCode) routes.push([["task", "vehicle_code", filter.vehicleCode]])
  if (filter.pointCode) routes.push(points(filter.pointCode))
  if (filter.attention) routes.push([["task_state", "attention", 1]])
  if (filter.statuses.length > 0 || filter.ownerService || filter.externalSystem) {
    const buckets = bucketsOf(site).filter((bucket) => matchesBucket(filter, bucket.status, bucket))
    routes.push(buckets.map(({ key }) => ["task_state", "bucket", key]))
  }
  return routes.length > 0 ? routes : ["all"]
}

// The row comparison leaves PostgreSQL no plan but the range's own index. With "=" it may walk the primary key instead.
const rangeSql = (kind: "sqlite" | "postgres", [table, column, value]: Range, before: number, limit: number) => {
  const key = sql.ref(column)
  const bounds =
    kind === "postgres" && column !== "id"
      ? sql`${key} >= ${value} and (${key}, id) < (${value}, ${before})`
      : sql`${key} = ${value} and id < ${before}`
  return sql`select id from (select id from ${sql.table(table)} where ${bounds} order by ${key} desc, id desc limit ${limit}) as head`
}

export const makeSearch = (
  { db, kind }: { readonly db: Kysely<Tables>; readonly kind: "sqlite" | "postgres" },
  run: Run,
  lookups: Lookups,
  readSite: Effect.Effect<Site, SqlError>,
) => {
  /** The newest ids of a route below an id. */
  const head = (route: Route, before: number, limit: number) => {
    const queries =
      route === "all"
        ? [db.selectFrom("task").select("id").where("id", "<", before).orderBy("id", "desc").limit(limit).compile()]
        : Arr.chunksOf(route, 100).map((ranges) =>
            sql<{ id: number }>`${sql.join(
              ranges.map((range) => rangeSql(kind, range, before, limit)),
              sql` union all `,
            )}`.compile(db),
          )
    return Effect.map(Effect.forEach(queries, run), (found) =>
      [...new Set(found.flat().map(({ id }) => id))].sort((a, b) => b - a).slice(0, limit),
    )
  }

  return Effect.fnUntraced(function* (
    filter: Filter,
    size: number,
    from = Number.MAX_SAFE_INTEGER,
    { payloads = false }: { readonly payloads?: false | "small" } = {},
  ): Effect.fn.Return<Page, SqlError> {
    const site = yield* readSite
    let before = Math.min(from, (filter.createdBefore + site.idLeadMs) * 1000)
    let limit = Math.min(size + 1, chunkSize)
    // No statistics are needed to choose a route: the one whose first ids reach back furthest has the fewest to read.
    const reach = (ids: ReadonlyArray<number>) => (ids.length < limit ? ids.length : (ids.at(-1) ?? 0))
    const tried = yield* Effect.forEach(routesOf(filter, site), (route) =>
      Effect.map(head(route, before, limit), (ids) => ({ route, ids })),
    )
    const best = tried.reduce((a, b) => (reach(b.ids) < reach(a.ids) ? b : a))

    const tasks: Array<Task> = []
    let misses = 0
    for (let { ids } = best; ; ids = yield* head(best.route, before, limit)) {
      const chunk = yield* lookups.tasks(ids, { payloads })
      for (const task of chunk.toSorted((a, b) => b.spec.id - a.spec.id)) {
        if (!matches(filter, task)) misses++
        else if (tasks.length === size) return { tasks, before: task.spec.id + 1 }
        else tasks.push(task)
      }
      before = ids.at(-1) ?? 0
      if (ids.length < limit || before < filter.createdFrom * 1000) return { tasks, before: undefined }
      if (misses >= mostMisses) return { tasks, before }
      limit = chunkSize
      yield* Effect.yieldNow
    }
  })
}
