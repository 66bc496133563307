import type { GetOverviewResponse, Peer, Throughput } from "@nl-task/contracts"
import { Array as Arr, Clock, Effect, Number as Num } from "effect"
import { channelOf } from "../config/settings.ts"
import type { Lane } from "../engine/lanes.ts"
import { minuteOf } from "../engine/recount.ts"
import { isCallbackPending, isFinal, statuses } from "../lifecycle/task.ts"
import { type Bucket, bucketsOf, type Minute } from "../store/site.ts"
import { dateOf } from "../wire/task-message.ts"
import { type Caller, hasRole } from "./access.ts"
import type { ApiContext } from "./context.ts"
import { pauseMessage } from "./pause.ts"

const minuteMs = 60_000
const minutesShown = 60
const noticesShown = 20

const total = (buckets: ReadonlyArray<Bucket>) => Num.sumAll(buckets.map(({ count }) => count))

const peerMessage = (lane: Lane, kind: string, open: ReadonlyArray<Bucket>): Peer => {
  const isOwner = lane.side === "owner"
  const own = open.filter((bucket) => (isOwner ? bucket.ownerService : bucket.externalSystem) === lane.peer)
  return {
    name: lane.peer,
    kind,
    health: lane.failure ? "PEER_HEALTH_FAILING" : lane.lastSuccessAt ? "PEER_HEALTH_UP" : "PEER_HEALTH_UNSPECIFIED",
    openTasks: total(own),
    backlog: total(own.filter(({ status }) => (isOwner ? isCallbackPending(status) : status === "READY"))),
    callsInFlight: lane.inFlight,
    lastError: lane.lastError,
    lastSuccessAt: dateOf(lane.lastSuccessAt),
    lastFailureAt: dateOf(lane.lastFailureAt),
  }
}

const throughputOf = (stored: ReadonlyArray<Minute>, first: number): Array<Throughput> =>
  Arr.makeBy(minutesShown, (index) => {
    const minute = first + index * minuteMs
    const { finished = 0, cancelled = 0, cycle_ms = 0 } = stored.find((row) => row.minute === minute) ?? {}
    return { minute: new Date(minute), finished, cancelled, meanCycleSeconds: finished && cycle_ms / finished / 1000 }
  })

/** Counts come from the site's row, so the cost does not grow with the number of tasks. */
export const overview = Effect.fnUntraced(function* ({ settings, store, engine }: ApiContext, caller: Caller) {
  const now = yield* Clock.currentTimeMillis
  const site = yield* store.site
  const buckets = bucketsOf(site)
  const open = yield* Effect.forEach(
    buckets.filter(({ status }) => !isFinal(status)),
    (bucket) => Effect.map(store.oldestIn(bucket.key), (oldest) => ({ ...bucket, oldest })),
    { concurrency: 4 },
  )
  const lanes = (side: Lane["side"]) => engine.lanes.all.filter((lane) => lane.side === side)
  const firstMinute = minuteOf(now) - (minutesShown - 1) * minuteMs

  const response: GetOverviewResponse = {
    statuses: statuses.map((status) => ({
      status: `TASK_STATUS_${status}`,
      count: total(buckets.filter((bucket) => bucket.status === status)),
      oldestCreatedAt: dateOf(
        open.flatMap((bucket) => (bucket.status === status ? (bucket.oldest ?? []) : [])).sort((a, b) => a - b)[0],
      ),
    })),
    attentionCount: site.attention,
    owners: lanes("owner").map((lane) => {
      const owner = settings.owners[lane.peer]
      return peerMessage(lane, owner ? channelOf(settings, owner) : "", open)
    }),
    externalSystems: lanes("system").map((lane) =>
      peerMessage(lane, settings["external-systems"][lane.peer]?.driver ?? "", open),
    ),
    pauses: site.pauses.map(pauseMessage),
    throughput: throughputOf([site.minute, ...(yield* store.throughputSince(firstMinute))], firstMinute),
    notices: (yield* store.notices(noticesShown)).map(({ id, at, external_system: externalSystem, message, raw }) => ({
      id: String(id),
      at: new Date(at),
      externalSystem,
      message,
      raw,
    })),
    noticeCount: yield* store.noticeCount,
    now: new Date(now),
    caller: caller.name,
    canOperate: hasRole(caller, ["operator"]),
  }
  return response
})
