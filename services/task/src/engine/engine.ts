import { Clock, Context, Effect, FiberSet, Latch, Layer, Result, Schedule } from "effect"
import { CallbackTransport } from "../callback/callback-transport.ts"
import { Settings } from "../config/settings.ts"
import { Dispatcher } from "../dispatch/dispatcher.ts"
import type { Command } from "../lifecycle/command.ts"
import type { Refusal } from "../lifecycle/refusal.ts"
import type { Task } from "../lifecycle/task.ts"
import { logEvents } from "../observability/log-events.ts"
import { observeCommit } from "../observability/metrics.ts"
import type { Filter } from "../store/filter.ts"
import type { Site } from "../store/site.ts"
import { Store } from "../store/store.ts"
import type { Unavailable } from "./job.ts"
import { type Applied, commandJob } from "./jobs.ts"
import { makeLanes } from "./lanes.ts"
import { directOutlet, pacedOutlet } from "./outlet.ts"
import { makePolicy } from "./policy.ts"
import { applyToAll, checkPeersRemain, followConfiguration } from "./reconfigure.ts"
import { makeRecorder } from "./recorder.ts"
import { makeRunner } from "./runner.ts"
import { makeSweep } from "./sweeper.ts"
import { Waiters } from "./waiters.ts"
import { makeWriter, type Writer } from "./writer.ts"

export interface ApplyOptions {
  readonly isVisible?: ((task: Task) => boolean) | undefined
  /** Holds the reply, for a bounded time, until the task has come to this. */
  readonly until?: ((task: Task, applied: Applied) => boolean) | undefined
}

/** A loop that has not come round for this long has died or hangs. */
const stalledAfterMs = 10_000

const make = Effect.gen(function* () {
  const settings = yield* Settings
  const store = yield* Store
  const drivers = yield* Dispatcher
  const channels = yield* CallbackTransport
  const clock = yield* Clock.Clock
  const site = yield* store.site
  yield* checkPeersRemain(settings, site)

  const policy = makePolicy(settings, drivers, channels)
  const lanes = makeLanes(settings, policy)
  const waiters = new Waiters()
  const history = { lastSequence: site.lastSequence, grown: Latch.makeUnsafe(false) }
  const onSite = ({ lastSequence }: Site) => {
    if (lastSequence <= history.lastSequence) return
    const { grown } = history
    history.lastSequence = lastSequence
    history.grown = Latch.makeUnsafe(false)
    grown.openUnsafe()
  }

  const calls = yield* FiberSet.make()
  const fork = yield* FiberSet.runtime(calls)()
  const outlet = store.isRemote ? yield* pacedOutlet : directOutlet
  const writer: Writer = makeWriter(store, policy, lanes, outlet, (commit) => {
    for (const { lane, tasks } of commit.leased) {
      lane.inFlight += tasks.length
      outlet.send(tasks, (portion) => fork(runCalls({ lane, tasks: portion })))
    }
    onSite(commit.site)
    if (!commit.changes) return Effect.void
    outlet.send(commit.changes.tasks, (portion) => {
      for (const { task } of portion) waiters.changed(task)
    })
    return Effect.andThen(
      observeCommit(commit.changes, performance.now() - commit.startedAtMs),
      logEvents(commit.changes),
    )
  })
  const runCalls = makeRunner({ drivers, channels, lookups: store.lookups, clock, record: makeRecorder(writer, fork) })
  const writing = yield* Effect.forkScoped(writer.loop)

  // A clean shutdown takes no new calls, but finishes those in flight and records their results.
  yield* Effect.addFinalizer(() =>
    Effect.gen(function* () {
      writer.state.isLeasing = false
      const isDone = Effect.map(FiberSet.size(calls), (size) => size === 0 && writer.isIdle())
      yield* Effect.repeat(isDone, { until: (done) => done, schedule: Schedule.spaced("10 millis") })
    }).pipe(
      Effect.timeoutOption(Math.max(...lanes.all.map(({ timeoutMs }) => timeoutMs)) + 5000),
      Effect.andThen(
        Effect.sync(() => {
          writer.close()
          waiters.giveUpOn(Infinity)
        }),
      ),
    ),
  )

  const following = Effect.retry(
    followConfiguration(settings, policy, site, store, writer),
    Schedule.spaced("1 second"),
  )
  yield* Effect.forkScoped(following, { startImmediately: true })

  const { sweep: intervalMs, "reply-wait": replyWaitMs } = settings.timing
  const sweep = makeSweep({ store, policy, lanes, writer, waiters, intervalMs, onSite })
  const swept = { at: clock.currentTimeMillisUnsafe(), failure: "" }
  yield* sweep.pipe(
    Effect.match({
      onSuccess: ({ hasMore }) => ({ hasMore, failure: "" }),
      onFailure: (error) => ({ hasMore: false, failure: error._tag === "SqlError" ? error.message : "" }),
    }),
    Effect.catchDefect((defect) =>
      Effect.as(Effect.logError("A sweep died", defect), { hasMore: false, failure: String(defect) }),
    ),
    Effect.flatMap(({ hasMore, failure }) => {
      Object.assign(swept, { at: clock.currentTimeMillisUnsafe(), failure })
      return hasMore ? Effect.void : Effect.sleep(intervalMs)
    }),
    Effect.forever,
    Effect.forkScoped,
  )
  // Apart from the sweep, so that callers are answered in time also while the database hangs.
  yield* Effect.sync(() => waiters.giveUpOn(clock.currentTimeMillisUnsafe() - replyWaitMs)).pipe(
    Effect.repeat(Schedule.spaced(Math.min(intervalMs, replyWaitMs))),
    Effect.forkScoped,
  )

  const apply = (
    id: number,
    command: Command,
    { isVisible, until }: ApplyOptions = {},
  ): Effect.Effect<Applied, Refusal | Unavailable> => {
    const job = commandJob(id, command, isVisible)
    const awaiting = (applied: Applied, now: number) =>
      until
        ? Effect.map(
            waiters.add(applied.task, (task) => until(task, applied), now),
            (task) => ({ ...applied, task }),
          )
        : Effect.succeed(applied)
    return Effect.flatten(
      writer.submit({
        ...job,
        run: (batch, earlier) => {
          const reply = job.run(batch, earlier)
          return (): Effect.Effect<Applied, Refusal> =>
            Result.match(reply(), { onFailure: Effect.fail, onSuccess: (applied) => awaiting(applied, batch.now) })
        },
      }),
    )
  }

  return {
    policy,
    lanes,
    apply,
    submit: writer.submit,
    applyToAll: (filter: Filter, command: Command) => applyToAll(store, writer, filter, command),
    lastSequence: () => history.lastSequence,
    /** Waits until the site's history has an event after this one. */
    historyAfter: (sequence: number): Effect.Effect<void> =>
      Effect.suspend(() => (history.lastSequence > sequence ? Effect.void : history.grown.await)),
    /** Why the service cannot do its work now, or "" if it can. */
    trouble: Effect.sync(() => {
      if (writing.pollUnsafe()) return "The writer has stopped"
      if (clock.currentTimeMillisUnsafe() - swept.at > stalledAfterMs + intervalMs) return "The sweeper has stalled"
      const failure = writer.state.failure || swept.failure
      return failure && `The database failed: ${failure}`
    }),
  }
})

/** Changes tasks, and makes the calls that they owe. */
export class Engine extends Context.Service<Engine, Effect.Success<typeof make>>()("nl-task/Engine") {
  static readonly layer = Layer.effect(Engine, make)
}
