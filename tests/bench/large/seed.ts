// Fills a store through nl-task's own rules and store, with no calls and a clock that starts months ago.
import { Array as Arr, Console, Effect, Record, Result } from "effect"
import { parseSettings } from "../../../services/task/src/config/load.ts"
import { Batch } from "../../../services/task/src/engine/batch.ts"
import { createTasks, type Earlier, findEarlier, type NewTask } from "../../../services/task/src/engine/creation.ts"
import { pauseJob } from "../../../services/task/src/engine/jobs.ts"
import { makePolicy } from "../../../services/task/src/engine/policy.ts"
import { Recall } from "../../../services/task/src/engine/recall.ts"
import { pauseResource } from "../../../services/task/src/lifecycle/claims.ts"
import type { Command } from "../../../services/task/src/lifecycle/command.ts"
import { confirmedByReply } from "../../../services/task/src/lifecycle/confirmation.ts"
import type { Task } from "../../../services/task/src/lifecycle/task.ts"
import { Store } from "../../../services/task/src/store/store.ts"
import * as site from "./site.ts"

export interface Size {
  readonly closed: number
  readonly waiting: number
}

const tasksPerCommit = 5000
const audit = { actor: "operator", reason: "stocktaking" }
const pause = { externalSystem: "", pointPrefix: site.pausedPrefix }

type Step = (task: Task) => Command

const dispatch = (outcome: "accepted" | "rejected"): Array<Step> => [
  () => ({ _tag: "Admit", blockedBy: [] }),
  () => ({ _tag: "Lease", side: "system" }),
  ({ system }) => ({ _tag: "Dispatched", attempt: system.attempt, outcome }),
]

const callBack = (event: "FINISH" | "CANCEL"): Array<Step> => [
  () => ({ _tag: "Lease", side: "owner" }),
  ({ spec }) => ({
    _tag: "Confirm",
    confirmation: confirmedByReply({ _tag: "Handled", eventId: `${spec.id}:${event}` }),
  }),
]

const finish: Step = ({ spec }) => {
  const raw = JSON.stringify({ taskId: String(spec.id), externalEventId: "e1", type: "FEEDBACK_TYPE_FINISHED" })
  return { _tag: "Feedback", type: "FINISHED", externalEventId: "e1", orderName: "", raw }
}

const stories: Record<site.Fate, Array<Step>> = {
  finished: [...dispatch("accepted"), finish, ...callBack("FINISH")],
  cancelled: [() => ({ _tag: "Cancel", ...audit }), ...callBack("CANCEL")],
  rejected: dispatch("rejected"),
  held: [],
  paused: [() => ({ _tag: "Admit", blockedBy: [pauseResource(pause)] })],
}

const newTask = (serial: number, fate: site.Fate): NewTask => ({
  held: fate === "held",
  predecessorRequestId: "",
  actor: "",
  spec: {
    ...site.storedRequestOf(serial, fate),
    fingerprint: String(serial).padStart(22, "0"),
    dispatchPayload: "",
    notBefore: 0,
    predecessorId: 0,
    startAfter: "FINISHED",
    traceparent: "",
  },
})

/** Nothing is called, so no address is used. */
const settingsText = JSON.stringify({
  nl: {
    task: {
      "callback-type": "grpc",
      owners: Record.map(site.owners, () => ({ target: "127.0.0.1:0" })),
      "external-systems": Record.map(site.systems, () => ({ driver: "http", url: "http://127.0.0.1:0" })),
      ...site.settings,
    },
  },
})

const live = (batch: Batch, earlier: Earlier, requests: ReadonlyArray<NewTask>, fates: ReadonlyArray<site.Fate>) => {
  pauseJob(pause, audit, "PAUSED").run(batch, earlier)
  for (const [{ task }, fate] of Arr.zip(Result.getOrThrow(createTasks(batch, earlier, requests)), fates)) {
    for (const step of stories[fate]) Result.getOrThrow(batch.apply(task, step(batch.latest(task))))
  }
  return { changes: batch.changes(), value: undefined }
}

export const seed = Effect.fnUntraced(function* (url: string, size: Size) {
  const total = size.closed + size.waiting
  yield* Console.error(`  storing ${total.toLocaleString("en")} tasks, which are kept for later runs`)
  const policy = makePolicy(yield* parseSettings(settingsText, "."), new Map(), new Map())
  const store = yield* Store.open(url)
  const spanMs = site.historyDays * 86_400_000
  const startMs = Date.now() - spanMs
  for (const serials of Arr.chunksOf(Arr.range(0, total - 1), tasksPerCommit)) {
    const now = startMs + Math.floor((spanMs * serials[0]) / total)
    const fates = serials.map((serial) => site.fateOf(serial, serial < size.closed))
    const requests = Arr.zipWith(serials, fates, newTask)
    yield* store.transact({
      read: (lookups) => findEarlier(lookups, requests),
      decide: (transaction, earlier) =>
        Effect.sync(() => live(new Batch(transaction, policy, new Recall(), now), earlier, requests, fates)),
    })
  }
}, Effect.scoped)
