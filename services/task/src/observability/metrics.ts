import { Effect, Metric } from "effect"
import { isFinal } from "../lifecycle/task.ts"
import type { Changes } from "../store/store.ts"

const seconds =
  (name: string, description: string, boundaries: ReadonlyArray<number>) =>
  (attributes: Record<string, string> = {}) =>
    Metric.histogram(name, { description, boundaries, attributes })

const quick = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10]
const slow = [1, 5, 15, 30, 60, 120, 300, 600, 1800, 3600, 14_400]

const commitSeconds = seconds("nl_task_commit_seconds", "One transaction of the writer", quick)()
const cycleSeconds = seconds("nl_task_cycle_seconds", "From the creation of a task to its final state", slow)
const cycles = { FINISHED: cycleSeconds({ status: "FINISHED" }), CANCELLED: cycleSeconds({ status: "CANCELLED" }) }
const callSeconds = seconds("nl_task_call_seconds", "Calls to owners and external systems", quick)
const requestSeconds = seconds("nl_task_request_seconds", "Calls served, by gRPC or as JSON", quick)
const callbackFailures = (owner: string) =>
  Metric.counter("nl_task_callback_failures_total", {
    description: "Callbacks that failed, on any channel",
    attributes: { owner },
    incremental: true,
  })

// Building a metric costs more than updating it. Labels come from the configuration and the contract, so they are few.
const histograms = new Map<string, Metric.Histogram<number>>()

export const observeCall = (peer: string, call: string, isOk: boolean, ms: number): Effect.Effect<void> => {
  const make = () => callSeconds({ peer, call, result: isOk ? "ok" : "failed" })
  return Metric.update(histograms.getOrInsertComputed(`${peer}/${call}/${isOk}`, make), ms / 1000)
}

export const observeRequest = (method: string, code: string, ms: number): Effect.Effect<void> =>
  Metric.update(
    histograms.getOrInsertComputed(`${method} ${code}`, () => requestSeconds({ method, code })),
    ms / 1000,
  )

export const observeCommit = ({ tasks, now }: Changes, ms: number): Effect.Effect<void> =>
  Effect.contextWith((context: Parameters<typeof commitSeconds.updateUnsafe>[1]) => {
    commitSeconds.updateUnsafe(ms / 1000, context)
    for (const { before, task } of tasks) {
      const { status, spec } = task
      if (isFinal(status) && before?.status !== status)
        cycles[status].updateUnsafe((now - spec.createdAt) / 1000, context)
      const failures = task.callbackFailures - (before?.callbackFailures ?? 0)
      if (failures > 0) callbackFailures(spec.ownerService).updateUnsafe(failures, context)
    }
    return Effect.void
  })
