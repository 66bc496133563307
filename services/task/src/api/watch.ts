import { limits, type TransportTaskServiceService, type WatchTasksResponse } from "@nl-task/contracts"
import { rpcError } from "@nl-task/grpc"
import { Cache, Clock, Effect, Exit, Function, Option, Stream } from "effect"
import type { Task } from "../lifecycle/task.ts"
import { type Filter, matches } from "../store/filter.ts"
import type { StoredEvent } from "../store/rows.ts"
import { eventMessage, taskMessage } from "../wire/task-message.ts"
import type { ApiContext, Handlers } from "./context.ts"
import { fieldError } from "./errors.ts"
import { filterOf } from "./filter.ts"

/** Pages end at multiples of this, so that watchers who began at different cursors come to share them. */
const pageSpan = 256
/** A watcher that stalls keeps what it was last given, so it is given only about this much text at a time. */
const portionLength = 32_768
const quietMs = 10_000
/** Lets a few commits gather, so that a watcher at the head does not cost a query for each. */
const gatherMs = 20

interface Entry {
  readonly task: Task
  readonly event: StoredEvent
}

/** Made only if somebody wants it, and then once for all. */
const messageOf = Function.memoize(({ task, event }: Entry): WatchTasksResponse => ({
  cursor: String(event.sequence),
  event: eventMessage(event),
  task: taskMessage(task, "brief"),
}))

/** A watcher holds only a cursor. It reads the next page of history when the last is sent, however far behind it is. */
export const watchHandlers = Effect.fnUntraced(function* ({ store, engine }: ApiContext) {
  const readPage = Effect.fnUntraced(function* (after: number) {
    const found = yield* store.events(after, pageSpan)
    const end = Math.ceil((found[0]?.sequence ?? 0) / pageSpan) * pageSpan
    const events = found.filter(({ sequence }) => sequence <= end)
    const ids = [...new Set(events.map(({ taskId }) => taskId))]
    const tasks = new Map((yield* store.lookups.tasks(ids, { payloads: false })).map((task) => [task.spec.id, task]))
    const entries = events.flatMap((event) => {
      const task = tasks.get(event.taskId)
      return task ? { task, event } : []
    })
    return { entries, last: events.at(-1)?.sequence }
  })
  const pages = yield* Cache.makeWith(readPage, {
    capacity: 8,
    timeToLive: (exit) => (Exit.isSuccess(exit) && exit.value.last !== undefined ? "1 second" : 0),
  })

  /** Watchers share a whole page, wherever in it they stand. Only what came after it was read is read anew. */
  const readAfter = Effect.fnUntraced(function* (cursor: number, filter: Filter) {
    const shared = yield* Cache.get(pages, cursor - (cursor % pageSpan))
    const page = (shared.last ?? 0) > cursor ? shared : yield* Cache.get(pages, cursor)
    const messages: Array<WatchTasksResponse> = []
    let length = 0
    for (const entry of page.entries) {
      const { task, event } = entry
      if (event.sequence <= cursor || !matches(filter, task, event.status)) continue
      length += (event.message?.length ?? 0) + (event.raw?.length ?? 0)
      if (length > portionLength && messages.length > 0) return { messages, last: event.sequence - 1 }
      messages.push(messageOf(entry))
    }
    return { messages, last: page.last }
  })

  const follow = (filter: Filter, start: number) =>
    Stream.paginate(
      { cursor: start, spokeAt: -Infinity },
      Effect.fnUntraced(function* ({ cursor, spokeAt }) {
        const now = yield* Clock.currentTimeMillis
        const next = (messages: ReadonlyArray<WatchTasksResponse>, to: number) =>
          [messages, Option.some({ cursor: to, spokeAt: messages.length > 0 ? now : spokeAt })] as const
        if (now - spokeAt >= quietMs)
          return next([{ cursor: String(cursor), event: undefined, task: undefined }], cursor)

        const head = engine.lastSequence()
        if (head <= cursor) {
          yield* Effect.timeoutOption(engine.historyAfter(cursor), spokeAt + quietMs - now)
          yield* Effect.sleep(gatherMs)
          if (engine.lastSequence() <= cursor) return next([], cursor)
        } else yield* Effect.yieldNow
        const { messages, last } = yield* readAfter(cursor, filter)
        // With no event after the cursor, all up to the head that was known before the read has been purged.
        return next(messages, last ?? Math.max(head, cursor))
      }),
    )

  let watchers = 0
  const takePlace = Effect.acquireRelease(
    Effect.suspend(() =>
      watchers < limits.watchers
        ? Effect.succeed(watchers++)
        : Effect.fail(
            rpcError("OVERLOADED", `This replica has ${limits.watchers} watchers already`, { retryAfterMs: 5000 }),
          ),
    ),
    () => Effect.sync(() => watchers--),
  )

  const handlers: Pick<Handlers<typeof TransportTaskServiceService>, "watchTasks"> = {
    watchTasks: (request, caller) =>
      Stream.unwrap(
        Effect.gen(function* () {
          const filter = yield* filterOf(request.filter, caller)
          yield* takePlace
          const { lastSequence } = yield* store.site
          const start = request.cursor === "" ? lastSequence : Number(request.cursor)
          if (!/^\d*$/.test(request.cursor) || start > lastSequence) {
            return yield* fieldError(
              "INVALID_FIELD",
              "cursor",
              "is not one that this site has given; leave it empty to start now",
            )
          }
          return follow(filter, start)
        }),
      ),
  }
  return handlers
})
