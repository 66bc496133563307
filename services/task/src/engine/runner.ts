import { cleanText } from "@nl-task/contracts"
import { traced } from "@nl-task/grpc"
import { Cause, Clock, Effect, Exit, Result, Schedule } from "effect"
import { CallFailure } from "../call-failure.ts"
import type { CallbackTransport, Channel } from "../callback/callback-transport.ts"
import type { Dispatcher, Driver } from "../dispatch/dispatcher.ts"
import type { Command, Failure } from "../lifecycle/command.ts"
import { observeCall } from "../observability/metrics.ts"
import type { Lookups } from "../store/lookups.ts"
import { callOwner, callSystem } from "./calls.ts"
import type { Unavailable } from "./job.ts"
import type { Leased } from "./lanes.ts"

/** A result that is lost costs a wait for the lease, or a person's look, so a short outage is sat out. */
const whileStoreIsDown = { schedule: Schedule.spaced("250 millis"), times: 20 }

const failureOf = (cause: Cause.Cause<CallFailure>): Failure => {
  const { kind, message } = cause.reasons.find(Cause.isFailReason)?.error ?? {
    kind: "unknown",
    message: String(Cause.squash(cause)),
  }
  return { kind, message: cleanText(message) }
}

const unsent = (message: string) => Effect.fail(new CallFailure({ kind: "unsent", message }))

/** Makes one leased call, outside any transaction, and hands its result back to the writer. */
export const makeRunner = (
  drivers: Dispatcher["Service"],
  channels: CallbackTransport["Service"],
  lookups: Lookups,
  submit: (id: number, command: Command) => Effect.Effect<unknown, Unavailable>,
) =>
  Effect.fnUntraced(function* ({ lane, task }: Leased) {
    const { side, peer } = lane
    const { calling, attempt, leaseUntil } = task[side]
    const whole = yield* Effect.result(lookups.withPayloads(task))
    const startedAt = yield* Clock.currentTimeMillis
    // A replica that was frozen must not call once another may have taken over.
    const timeoutMs = Math.min(lane.timeoutMs, leaseUntil - startedAt)
    const call = Result.isFailure(whole)
      ? unsent(`The task's payloads could not be read: ${whole.failure.message}`)
      : timeoutMs <= 0
        ? unsent("The lease ran out before the call could be made")
        : Effect.timeoutOrElse(
            Effect.suspend(() =>
              side === "system"
                ? callSystem(drivers.get(peer) as Driver, whole.success)
                : callOwner(channels.get(peer) as Channel, whole.success),
            ),
            {
              duration: timeoutMs,
              orElse: () =>
                Effect.fail(
                  new CallFailure({ kind: "unknown", message: `${peer} did not answer within ${timeoutMs} ms` }),
                ),
            },
          )
    const exit = yield* Effect.exit(
      traced(call, `${calling} ${peer}`, { traceparent: task.spec.traceparent, kind: "client" }),
    )

    const result: Command = Exit.isSuccess(exit)
      ? exit.value
      : { _tag: side === "system" ? "SystemCallFailed" : "OwnerCallFailed", attempt, failure: failureOf(exit.cause) }
    const isBusy = result._tag === "Dispatched" && result.outcome === "busy"
    const failure: Failure | undefined = isBusy
      ? { kind: "unsent", message: result.message || `${peer} is busy` }
      : "failure" in result
        ? result.failure
        : undefined
    const now = yield* Clock.currentTimeMillis
    lane.callEnded(calling, now, failure)
    yield* observeCall(peer, calling ?? "", failure === undefined, now - startedAt)
    yield* submit(task.spec.id, result).pipe(
      Effect.catch(() => Effect.retry(submit(task.spec.id, result), whileStoreIsDown)),
      Effect.catch(({ message }) =>
        Effect.annotateLogs(Effect.logWarning(`The result of a ${calling} call was not recorded: ${message}`), {
          taskId: String(task.spec.id),
        }),
      ),
    )
  })
