import { Effect, Exit, Schedule } from "effect"
import type { Command } from "../lifecycle/command.ts"
import type { Task } from "../lifecycle/task.ts"
import { commandJob } from "./jobs.ts"
import type { Writer } from "./writer.ts"

/** A result that is lost costs a wait for the lease, or a person's look, so a short outage is sat out. */
const whileStoreIsDown = { schedule: Schedule.spaced("250 millis"), times: 20 }

/** Hands the result of an outside call to the writer. Nobody waits for it, so it needs a fiber only if that fails. */
export const makeRecorder =
  (writer: Writer, fork: (effect: Effect.Effect<void>) => void) =>
  ({ spec }: Task, result: Command): void => {
    const job = commandJob(spec.id, result)
    writer.enqueue(job, (exit) => {
      if (!Exit.hasFails(exit)) return
      const warn = ({ message }: { readonly message: string }) =>
        Effect.annotateLogs(Effect.logWarning(`The result of a call was not recorded: ${message}`), {
          taskId: String(spec.id),
          result: result._tag,
        })
      fork(writer.submit(job).pipe(Effect.retry(whileStoreIsDown), Effect.asVoid, Effect.catch(warn)))
    })
  }
