import type { TaskAdminServiceService, TransportTaskServiceService } from "@nl-task/contracts"
import { Array as Arr, Clock, Effect, Schema } from "effect"
import type { Task } from "../lifecycle/task.ts"
import type { StoredEvent } from "../store/rows.ts"
import { eventMessage, taskMessage } from "../wire/task-message.ts"
import { hasRole, notYours, overseers } from "./access.ts"
import { type ApiContext, type Handlers, shown } from "./context.ts"
import { filterOf } from "./filter.ts"
import { allowedOperations } from "./operations.ts"
import { pageBytes, pageSizeOf, pageToken, positionOf } from "./paging.ts"
import { PageSize, taskFields, validator } from "./validation.ts"

const validGet = validator(Schema.Struct(taskFields))
const validList = validator(Schema.Struct({ pageSize: PageSize }))
const validEvents = validator(Schema.Struct({ ...taskFields, pageSize: PageSize }))

// A Struct on the wire can be several times its JSON: "0," takes 11 bytes.
const bytesOfTask = ({ spec, resultPayload, lastError, reason }: Task) =>
  1000 +
  3 * (lastError.length + reason.length) +
  6 * (spec.requestPayload.length + spec.dispatchPayload.length + resultPayload.length)

const bytesOfEvent = ({ message = "", raw = "" }: StoredEvent) => 200 + 3 * (message.length + raw.length)

type Reads = Pick<Handlers<typeof TransportTaskServiceService>, "getTask" | "listTasks"> &
  Pick<Handlers<typeof TaskAdminServiceService>, "listTaskEvents">

export const readHandlers = ({ store, read, rulesOf }: ApiContext): Reads => ({
  getTask: Effect.fnUntraced(function* (request, caller) {
    const task = yield* read(yield* validGet(request), caller, { payloads: !request.brief })
    if (request.brief) return { task: taskMessage(task, "brief") }
    const facts = { now: yield* Clock.currentTimeMillis, rules: rulesOf(task), hasRoom: () => true }
    return {
      task: {
        ...shown(task, caller),
        allowedOperations: hasRole(caller, ["operator"]) ? allowedOperations(task, facts) : [],
      },
    }
  }),

  listTasks: Effect.fnUntraced(function* (request, caller) {
    const size = pageSizeOf((yield* validList(request)).pageSize, 50)
    const filter = yield* filterOf(request.filter, caller)
    const page = yield* store.search(filter, size, yield* positionOf(request.pageToken), { payloads: "small" })
    const tasks: Array<Task> = []
    const reply = (before: number | undefined) => ({
      tasks: tasks.map((task) => shown(task, caller)),
      nextPageToken: pageToken(before),
    })
    let bytes = 0
    for (const found of page.tasks) {
      const task = yield* store.lookups.withPayloads(found)
      bytes += bytesOfTask(task)
      if (bytes > pageBytes && tasks.length > 0) return reply(task.spec.id + 1)
      tasks.push(task)
    }
    return reply(page.before)
  }),

  listTaskEvents: Effect.fnUntraced(function* (request, caller) {
    const size = pageSizeOf((yield* validEvents(request)).pageSize, 200)
    if (request.site && !hasRole(caller, overseers)) return yield* notYours(caller)
    const taskId = request.site ? 0 : (yield* read(request, caller)).spec.id
    const found = yield* store.events((yield* positionOf(request.pageToken)) ?? 0, size + 1, taskId)
    let bytes = 0
    const events = Arr.takeWhile(found, (event, index) => index < size && (bytes += bytesOfEvent(event)) <= pageBytes)
    return {
      events: events.map(eventMessage),
      nextPageToken: pageToken(events.length < found.length ? events.at(-1)?.sequence : undefined),
    }
  }),
})
