import { Effect, References } from "effect"
import type { HistoryEvent } from "../lifecycle/task.ts"
import type { Changes } from "../store/store.ts"

const trouble = /^(ATTENTION|UNREADABLE|DISPATCH_.*|.*_FAILED)$/

const levelOf = ({ type, actor, message }: HistoryEvent) =>
  trouble.test(type) ? "Warn" : actor && message ? "Info" : "Debug"

/** Logs committed history: trouble as warnings, what people did as information, and the rest for debugging. */
export const logEvents = ({ tasks, siteEvents, notices }: Changes): Effect.Effect<void> =>
  Effect.withFiber((fiber) => {
    const isDebug = fiber.getRef(References.MinimumLogLevel) === "Debug"
    const lines: Array<Effect.Effect<void>> = []
    const log = (event: HistoryEvent, about: () => Record<string, unknown>) => {
      const level = levelOf(event)
      if (level === "Debug" && !isDebug) return
      const annotations = {
        ...about(),
        ...(event.message && { detail: event.message }),
        ...(event.actor && { actor: event.actor }),
      }
      lines.push(Effect.annotateLogs(Effect.logWithLevel(level)(event.type), annotations))
    }
    for (const {
      task: { spec },
      events,
    } of tasks) {
      for (const event of events)
        log(event, () => ({ taskId: String(spec.id), taskNo: spec.taskNo, status: event.status }))
    }
    for (const event of siteEvents) log(event, () => ({}))
    for (const { external_system: system, message } of notices) {
      lines.push(Effect.annotateLogs(Effect.logWarning("NOTICE"), { system, detail: message }))
    }
    return lines.length === 0 ? Effect.void : Effect.all(lines, { discard: true })
  })
