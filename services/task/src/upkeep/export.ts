import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { Task as TaskMessage, TaskEvent } from "@nl-task/contracts"
import { Effect } from "effect"
import type { Task } from "../lifecycle/task.ts"
import type { Store } from "../store/store.ts"
import { eventMessage, taskMessage } from "../wire/task-message.ts"
import { sync } from "./files.ts"
import { attempt } from "./upkeep-error.ts"

/** Each task with its history, in proto3 JSON. One that was purged after it was read has none, and is left out. */
export const recordsOf = ({ lookups }: Store["Service"], tasks: ReadonlyArray<Task>) =>
  Effect.map(lookups.archive.histories(tasks.map(({ spec }) => spec.id)), (histories) =>
    tasks.flatMap((task) => {
      const events = histories.get(task.spec.id)?.map((event) => TaskEvent.toJSON(eventMessage(event)))
      return events ? [{ task: TaskMessage.toJSON(taskMessage(task, "full")), events }] : []
    }),
  )

/** A new file, never an old one. Gives a function that appends lines and returns once they are on disk. */
export const openExport = Effect.fnUntraced(function* (path: string) {
  const file = yield* Effect.acquireRelease(
    attempt(`Cannot create ${path}, which must be a new file`, () => {
      const opened = openSync(path, "wx", 0o600)
      sync(dirname(path))
      return opened
    }),
    (opened) => Effect.sync(() => closeSync(opened)),
  )
  return (lines: ReadonlyArray<string>) =>
    attempt(`Cannot write ${path}`, () => {
      writeFileSync(file, lines.map((line) => `${line}\n`).join(""))
      fsyncSync(file)
    })
})
