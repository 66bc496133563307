import { limits } from "@nl-task/contracts"
import type { SqlError } from "@nl-task/sql"
import { Array as Arr, Cause, Clock, Effect, Exit, Latch } from "effect"
import { pointResource } from "../lifecycle/claims.ts"
import type { Lookups } from "../store/lookups.ts"
import type { Site } from "../store/site.ts"
import type { Changes, Store, Transaction } from "../store/store.ts"
import { runAdmission } from "./admission.ts"
import { Batch } from "./batch.ts"
import { findEarlier, relatedIds } from "./creation.ts"
import { type Job, Unavailable, weightOf } from "./job.ts"
import { dropStale, findDue, type Lanes, type Leased, leaseDueCalls } from "./lanes.ts"
import type { Outlet } from "./outlet.ts"
import type { Policy } from "./policy.ts"
import { Recall } from "./recall.ts"

export interface Commit {
  readonly site: Site
  readonly changes: Changes | undefined
  readonly leased: ReadonlyArray<Leased>
  readonly startedAtMs: number
}

interface Queued {
  readonly job: Job<unknown>
  readonly resume: (exit: Exit.Exit<unknown, Unavailable>) => void
}

/** Bounds how long one transaction keeps the others waiting. */
const mostWeight = 1000

const storeUnavailable = ({ message }: SqlError) =>
  new Unavailable({
    reason: "STORE_UNAVAILABLE",
    message: `The database failed (${message}). The change may or may not be stored; call again`,
  })

/**
 * The one writer. Jobs that arrive while a commit is in flight form the next batch; there is no timer. A batch is
 * one transaction: load, decide each in order, admit, lease, write. Replies and outside calls come only after it.
 */
export const makeWriter = (
  store: Store["Service"],
  policy: Policy,
  lanes: Lanes,
  outlet: Outlet,
  onCommit: (commit: Commit) => Effect.Effect<void>,
) => {
  const queue: Array<Queued> = []
  const hasWork = Latch.makeUnsafe(false)
  const recall = new Recall()
  const state = { queuedWeight: 0, mayUnblock: false, isLeasing: true, isBusy: false, isClosed: false, failure: "" }

  const planOf = (jobs: ReadonlyArray<Job<unknown>>, isAlone: boolean) => {
    const creates = jobs.flatMap((job) => job.creates ?? [])
    const ids = jobs.flatMap((job) => job.ids ?? [])
    // What a job prepares may delete a task, which must then not be found.
    const readEarly = jobs.some(({ prepare }) => prepare) ? [] : [...new Set(ids.filter((id) => !recall.expects(id)))]
    const read = (lookups: Lookups) =>
      Effect.flatMap(Clock.currentTimeMillis, (now) =>
        Effect.all(
          {
            earlier: findEarlier(lookups, creates),
            tasks: lookups.tasks(readEarly, { payloads: "small" }),
            due: state.isLeasing && !isAlone ? findDue(lookups, lanes, now) : Effect.succeed([]),
          },
          { concurrency: "unbounded" },
        ),
      )

    const decide = Effect.fnUntraced(function* (
      transaction: Transaction,
      { earlier, tasks, due }: Effect.Success<ReturnType<typeof read>>,
    ) {
      // Read under the lock, so that time never runs backwards from one commit to the next.
      const now = yield* Clock.currentTimeMillis
      const batch = new Batch(transaction, policy, recall, now)
      for (const { prepare } of jobs) if (prepare) yield* prepare(batch)
      batch.hold(tasks)
      yield* batch.load([...relatedIds(earlier, creates), ...ids, ...due.map(({ id }) => id)])
      yield* batch.loadClaims(jobs.flatMap(({ pointCode }) => (pointCode ? [pointResource(pointCode)] : [])))
      const replies = jobs.map((job) => job.run(batch, earlier))
      yield* batch.cascade()
      dropStale(batch, due)

      const isContinued = state.mayUnblock && !isAlone
      if (isContinued) state.mayUnblock = false
      if (yield* runAdmission(batch, { isContinued })) state.mayUnblock = true
      const leased = state.isLeasing ? leaseDueCalls(batch, lanes, due) : []
      // After a failure, only a real write shows that the database takes writes again.
      if (state.failure) batch.site = { ...batch.site }
      const changes = batch.changes()
      return { changes, value: { changes, leased, replies } }
    })
    return { read, decide }
  }

  const commit = (taken: ReadonlyArray<Queued>, isAlone = false): Effect.Effect<void> =>
    Effect.gen(function* () {
      const startedAtMs = performance.now()
      const jobs = taken.map(({ job }) => job)
      const exit = yield* Effect.exit(store.transact(planOf(jobs, isAlone)))
      if (Exit.isFailure(exit)) return yield* recover(taken, exit.cause, isAlone)

      const { site, value } = exit.value
      recall.remember(site.revision, value.changes?.tasks ?? [])
      if (state.failure) yield* Effect.logInfo("The database takes writes again")
      state.failure = ""
      yield* onCommit({ site, changes: value.changes, leased: value.leased, startedAtMs })
      outlet.send(Arr.zip(taken, value.replies), (portion) => {
        for (const [{ resume }, reply] of portion) resume(Exit.succeed(reply()))
      })
    })

  const recover = Effect.fnUntraced(function* (
    taken: ReadonlyArray<Queued>,
    cause: Cause.Cause<SqlError>,
    isAlone: boolean,
  ) {
    // The sweeper brings these back. Left set, they would make the writer spin on a database that is down.
    state.mayUnblock = false
    for (const lane of lanes.all) lane.backlog.clear()

    const error = cause.reasons.find(Cause.isFailReason)?.error
    if (error && !error.isDataFault) {
      if (!state.failure) yield* Effect.logError(`The database failed: ${error.message}`)
      state.failure = error.message
      return taken.forEach(({ resume }) => resume(Exit.fail(storeUnavailable(error))))
    }
    // Nothing was committed. Run alone, one bad job fails by itself.
    if (!isAlone && taken.length > 0)
      return yield* Effect.forEach(taken, (queued) => commit([queued], true), { discard: true })
    yield* Effect.logError("A command could not be applied", cause)
    taken.forEach(({ resume }) => resume(Exit.die(Cause.squash(cause))))
  })

  const take = () => {
    let weight = 0
    const end = queue.findIndex(({ job }) => weight >= mostWeight || ((weight += weightOf(job)), false))
    state.queuedWeight -= weight
    return queue.splice(0, end === -1 ? queue.length : end)
  }

  const hasOwnWork = () => state.isLeasing && (state.mayUnblock || lanes.all.some((lane) => lane.canTakeMore))

  const turn = Effect.gen(function* () {
    yield* hasWork.await
    // A turn of the event loop lets in every request that has arrived, and lets the last replies out.
    yield* Effect.yieldNow
    state.isBusy = true
    yield* commit(take())
    state.isBusy = false
    if (queue.length === 0 && !hasOwnWork()) hasWork.closeUnsafe()
  })

  /** New tasks are turned away first, so that feedback and confirmations, which lessen the load, still get in. */
  const refusalOf = (job: Job<unknown>) => {
    if (state.isClosed)
      return new Unavailable({ reason: "SHUTTING_DOWN", message: "The service is shutting down; call again" })
    if (state.queuedWeight < limits.queuedCommands * (job.creates ? 1 : 5)) return undefined
    return new Unavailable({
      reason: "OVERLOADED",
      message: "More is waiting to be written than the limit allows; call again shortly",
    })
  }

  const enqueue = <A>(job: Job<A>, resume: (exit: Exit.Exit<A, Unavailable>) => void) => {
    const refused = refusalOf(job)
    if (refused) return resume(Exit.fail(refused))
    state.queuedWeight += weightOf(job)
    queue.push({ job, resume: resume as Queued["resume"] })
    hasWork.openUnsafe()
  }

  return {
    state,
    loop: Effect.forever(turn, { disableYield: true }),
    wake: () => void hasWork.openUnsafe(),
    isIdle: () => queue.length === 0 && !state.isBusy && outlet.isEmpty(),
    /** Turns away what is still queued, and all that comes later. */
    close: () => {
      state.isClosed = true
      for (const { job, resume } of queue.splice(0)) resume(Exit.fail(refusalOf(job) as Unavailable))
    },
    enqueue,
    submit: <A>(job: Job<A>) => Effect.callback<A, Unavailable>((resume) => enqueue(job, resume)),
  }
}

export type Writer = ReturnType<typeof makeWriter>
