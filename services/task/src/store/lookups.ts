import type { SqlError } from "@nl-task/sql"
import { Effect } from "effect"
import { type Compilable, type CompiledQuery, type Kysely, sql } from "kysely"
import { parseResource } from "../lifecycle/claims.ts"
import type { Task } from "../lifecycle/task.ts"
import { makeArchive } from "./archive.ts"
import type { Dialect, Run } from "./dialect.ts"
import { compileFrequent, type Frequent } from "./frequent.ts"
import { type StoredTask, taskOf } from "./rows.ts"
import type { Site } from "./site.ts"
import { type Tables, unread } from "./tables.ts"

type Found = Effect.Effect<ReadonlyMap<string, number>, SqlError>

/** The reads that the writer makes under its lock, and the sweeper and the API without it. */
export const makeLookups = (db: Kysely<Tables>, dialect: Dialect) => {
  const frequent = compileFrequent(db, dialect.list)
  return (run: Run) => lookupsOn(db, dialect, frequent, run)
}

const lookupsOn = (db: Kysely<Tables>, { list, listParameter }: Dialect, frequent: Frequent, run: Run) => {
  const runWith = <Row>(query: CompiledQuery<Row>, ...lists: ReadonlyArray<ReadonlyArray<string | number>>) =>
    run<Row>({ ...query, parameters: lists.map(listParameter) })
  const rows = <Row>(query: Compilable<Row>) => run(query.compile())
  const ids = (query: Compilable<{ id: number }>) => Effect.map(rows(query), (found) => found.map(({ id }) => id))

  /** One indexed subquery for each key, which costs the same however many rows share a key. */
  const byKey = (keys: ReadonlyArray<string>, subquery: ReturnType<typeof sql>): Found =>
    keys.length === 0
      ? Effect.succeed(new Map())
      : Effect.map(
          rows(db.selectFrom(list(keys)).select(["value", sql<number | null>`(${subquery})`.as("found")])),
          (found) => new Map(found.flatMap(({ value, found: number }) => (number === null ? [] : [[value, number]]))),
        )

  const claimsOn = (column: keyof Tables["task_state"]) =>
    sql`(select count(*) from task_state where ${sql.ref(column)} = list.value)`

  const due = (queue: "system_queue" | "owner_queue" | "wait_queue", name: string, now: number, limit: number) => {
    const rank = queue === "owner_queue" ? "owner_rank" : "system_rank"
    const waiting = db.selectFrom("task_state").select("id").where(queue, "=", name).where(rank, "<=", now)
    return ids(waiting.orderBy(rank).orderBy("id").limit(limit))
  }

  const tasks = (wanted: ReadonlyArray<number>, { payloads = true }: { payloads?: boolean | "small" } = {}) => {
    if (wanted.length === 0) return Effect.succeed([])
    const query = payloads === "small" ? frequent.small : payloads ? frequent.whole : frequent.bare
    return Effect.map(runWith<StoredTask>(query, wanted), (found) => found.map(taskOf))
  }

  return {
    /** With "small", large payloads stay unread, so that many of the largest tasks are no burden. */
    tasks,

    /** Reads what "small" left out, as a task needs before it goes into a message. A payload never changes once set. */
    withPayloads: (task: Task): Effect.Effect<Task, SqlError> => {
      const { spec, resultPayload } = task
      if (spec.requestPayload !== unread && spec.dispatchPayload !== unread && resultPayload !== unread)
        return Effect.succeed(task)
      return Effect.map(tasks([spec.id]), ([stored]) => ({
        ...task,
        resultPayload: resultPayload === unread ? (stored?.resultPayload ?? "") : resultPayload,
        spec: {
          ...spec,
          requestPayload: stored?.spec.requestPayload ?? "",
          dispatchPayload: stored?.spec.dispatchPayload ?? "",
        },
      }))
    },

    byTaskNo: (taskNos: ReadonlyArray<string>) => byKey(taskNos, sql`select id from task where task_no = list.value`),

    /** All that creation must know of stored tasks, in one round trip. */
    earlier: ({
      requestKeys,
      contentKeys,
      carriers,
    }: Readonly<Record<"requestKeys" | "contentKeys" | "carriers", ReadonlyArray<string>>>) => {
      const earlier = {
        byRequestKey: new Map<string, number>(),
        byContentKey: new Map<string, number>(),
        lastOnCarrier: new Map<string, number>(),
      }
      if (carriers.length === 0) return Effect.succeed(earlier)
      return Effect.map(runWith(frequent.earlier, requestKeys, contentKeys, carriers), (found) => {
        for (const { map, value, id } of found) earlier[map].set(value, id)
        return earlier
      })
    },

    /** How many moves take up each of these points and systems. */
    claims: (resources: ReadonlyArray<string>, { moves }: Site): Found => {
      const points = resources.map(parseResource).flatMap(({ kind, name }) => (kind === "point" ? name : []))
      const subquery = sql`${claimsOn("claim_start")} + ${claimsOn("claim_end")} + ${claimsOn("claim_redirect")}`
      return Effect.map(
        byKey(points, subquery),
        (counts) =>
          new Map(
            resources.map((resource) => {
              const { kind, name } = parseResource(resource)
              return [resource, (kind === "point" ? counts.get(name) : moves[resource]) ?? 0]
            }),
          ),
      )
    },

    /** The tasks at the head of a peer's queue whose call is due. */
    due: (queue: string, now: number, limit: number) =>
      due(queue.startsWith("owner:") ? "owner_queue" : "system_queue", queue, now, limit),

    waiting: (waitQueue: string, limit: number) => due("wait_queue", waitQueue, 0, limit),

    /** Hops along the index from one queue to the next, so the number of tasks in them does not matter. */
    waitQueues: Effect.suspend(() =>
      run(
        sql<{ name: string }>`with recursive queue(name) as (
            select min(wait_queue) from task_state where wait_queue is not null
            union all
            select (select min(wait_queue) from task_state where wait_queue > name) from queue where name is not null
          ) select name from queue where name is not null`.compile(db),
      ),
    ).pipe(Effect.map((found) => found.map(({ name }) => name))),

    woken: (now: number, limit: number) =>
      ids(
        db
          .selectFrom("task_state")
          .select("id")
          .where("wake_at", "<=", now)
          .orderBy("wake_at")
          .orderBy("id")
          .limit(limit),
      ),

    /** Only under the lock, as is the next. */
    dropNotices: (firstId: number, lastId: number) =>
      rows(db.deleteFrom("notice").where("id", ">=", firstId).where("id", "<=", lastId).returning(["id", "message"])),

    keepNotices: (count: number) => {
      const firstTooOld = db.selectFrom("notice").select("id").orderBy("id", "desc").limit(1).offset(count)
      return rows(db.deleteFrom("notice").where("id", "<=", firstTooOld).returning("id"))
    },

    archive: makeArchive(db, list, run),
  }
}

export type Lookups = ReturnType<typeof lookupsOn>
