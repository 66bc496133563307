import { cleanText } from "@nl-task/contracts"
import { traced } from "@nl-task/grpc"
import type { SqlError } from "@nl-task/sql"
import { Cause, type Clock, Effect, Exit } from "effect"
import { CallFailure } from "../call-failure.ts"
import type { CallbackTransport, Channel } from "../callback/callback-transport.ts"
import type { Dispatcher, Driver } from "../dispatch/dispatcher.ts"
import type { Command, Failure } from "../lifecycle/command.ts"
import type { Task } from "../lifecycle/task.ts"
import { observeCall } from "../observability/metrics.ts"
import type { Lookups } from "../store/lookups.ts"
import { callOwner, callSystem } from "./calls.ts"
import type { Lane, Leased } from "./lanes.ts"

const failureIn = (cause: Cause.Cause<CallFailure>): Failure => {
  const { kind, message } = cause.reasons.find(Cause.isFailReason)?.error ?? {
    kind: "unknown",
    message: String(Cause.squash(cause)),
  }
  return { kind, message: cleanText(message) }
}

/** A peer that is busy has answered, but its lane must hold back as if it had not. */
const failureOf = (result: Command, peer: string): Failure | undefined => {
  if (result._tag === "Dispatched" && result.outcome === "busy")
    return { kind: "unsent", message: result.message || `${peer} is busy` }
  return "failure" in result ? result.failure : undefined
}

const failed = (kind: CallFailure["kind"], message: string) => Exit.fail(new CallFailure({ kind, message }))

const together = { concurrency: "unbounded" } as const

/** Makes the calls that one commit has leased on one lane, outside any transaction, and hands each result to `record`. */
export const makeRunner = (parts: {
  readonly drivers: Dispatcher["Service"]
  readonly channels: CallbackTransport["Service"]
  readonly lookups: Lookups
  readonly clock: Clock.Clock
  readonly record: (task: Task, result: Command) => void
}) => {
  const { drivers, channels, lookups, clock, record } = parts

  const call = ({ side, peer }: Lane, whole: Exit.Exit<Task, SqlError>) =>
    Effect.suspend(() => {
      if (Exit.isFailure(whole))
        return failed("unsent", `The task's payloads could not be read: ${String(Cause.squash(whole.cause))}`)
      const task = whole.value
      // A replica that was frozen must not call once another may have taken over.
      if (clock.currentTimeMillisUnsafe() >= task[side].leaseUntil)
        return failed("unsent", "The lease ran out before the call could be made")
      return traced(
        side === "system"
          ? callSystem(drivers.get(peer) as Driver, task)
          : callOwner(channels.get(peer) as Channel, task),
        `${task[side].calling} ${peer}`,
        { traceparent: task.spec.traceparent, kind: "client" },
      )
    })

  return Effect.fnUntraced(function* ({ lane, tasks }: Leased) {
    const { side, peer } = lane
    const wholes = yield* Effect.forEach(tasks, (task) => Effect.exit(lookups.withPayloads(task)), together)
    const startedAt = clock.currentTimeMillisUnsafe()
    const open = new Set(tasks)
    const end = (task: Task, exit: Exit.Exit<Command, CallFailure>) => {
      const { calling, attempt } = task[side]
      const result: Command = Exit.isSuccess(exit)
        ? exit.value
        : { _tag: side === "system" ? "SystemCallFailed" : "OwnerCallFailed", attempt, failure: failureIn(exit.cause) }
      const failure = failureOf(result, peer)
      const now = clock.currentTimeMillisUnsafe()
      open.delete(task)
      lane.callEnded(calling, now, failure)
      record(task, result)
      return observeCall(peer, calling ?? "", failure === undefined, now - startedAt)
    }

    // Their leases end together, so one timer serves them all.
    const leaseMs = tasks[0][side].leaseUntil - startedAt
    const timeoutMs = leaseMs > 0 ? Math.min(lane.timeoutMs, leaseMs) : lane.timeoutMs
    const calls = Effect.forEach(
      tasks,
      (task, index) =>
        Effect.flatMap(Effect.exit(call(lane, wholes[index] as Exit.Exit<Task, SqlError>)), (exit) => end(task, exit)),
      together,
    )
    yield* Effect.timeoutOption(calls, timeoutMs)
    for (const task of open) yield* end(task, failed("unknown", `${peer} did not answer within ${timeoutMs} ms`))
  })
}
