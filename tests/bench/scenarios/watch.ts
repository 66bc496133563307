import { TransportTaskServiceService } from "@nl-task/contracts"
import { Array as Arr, Effect } from "effect"
import { type NlTask, nlTask } from "../contenders/nl-task.ts"
import { type Scenario, variants } from "./scenario.ts"

/** A line that has only a cursor is shorter. Telling them by length spares the driver parsing each. */
const shortestEventBytes = 100

/** Opens a stream of FINISHED events, and counts them. */
const openWatcher = Effect.fnUntraced(function* ({ url }: NlTask, filter: object) {
  const body = JSON.stringify({ filter: { statuses: ["TASK_STATUS_FINISHED"], ...filter } })
  const request = { method: "POST", headers: { "content-type": "application/json" }, body, proxy: false as const }
  const signal = yield* Effect.abortSignal
  const response = yield* Effect.promise(() =>
    fetch(url + TransportTaskServiceService.watchTasks.path, { ...request, signal }),
  )
  if (!response.ok) return yield* Effect.fail({ message: yield* Effect.promise(() => response.text()) })

  const watcher = { heard: 0 }
  const count = async () => {
    let lineStart = 0
    for await (const chunk of response.body ?? []) {
      for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, end + 1)) {
        if (end - lineStart >= shortestEventBytes) watcher.heard++
        lineStart = end + 1
      }
      lineStart -= chunk.length
    }
  }
  yield* Effect.forkScoped(Effect.promise(count))
  return watcher
})

/** The clock runs until each watcher has heard of each of its tasks, so that falling behind is no gain. */
const watchedBy = (count: number, filter: object) =>
  Effect.fnUntraced(function* (service: NlTask) {
    const watchers = yield* Effect.all(Arr.makeBy(count, () => openWatcher(service, filter)))
    return { isFinalLater: true, finalCount: async () => Math.min(...watchers.map(({ heard }) => heard)) }
  })

export const watch: Scenario = {
  about: "with 100 watchers",
  run: variants("Watching", (options, store) => [
    nlTask("no watcher", options, { store }),
    nlTask(`${options.watchers} watchers of every finish`, options, { store }, watchedBy(options.watchers, {})),
    nlTask(`${options.watchers} watchers of other carriers`, options, { store }, (service) =>
      Effect.asVoid(watchedBy(options.watchers, { vehicleCode: "OTHER" })(service)),
    ),
  ]),
}
