import { copyFileSync } from "node:fs"
import { join } from "node:path"
import { findPostgres, runToEnd } from "@nl-task/servers"
import { Effect, Record } from "effect"
import {
  closable,
  freshPostgres,
  startFakeFleet,
  startFakeOwner,
  startNlTask,
  temporaryFolder,
  type TestScope,
} from "../support/index.ts"

export const dataFiles = { sqlite: "sqlite.db", postgres: "postgres.sql" }

export const postgresTool = (name: string, ...args: Array<string>) =>
  Effect.runPromise(runToEnd({ name, command: [join(Effect.runSync(findPostgres), name), ...args] }))

/** The URL of a new database with what a file holds, or with nothing. */
export const loadDatabase = async (scope: TestScope, store: string, file?: string) => {
  if (store === "postgres") {
    const { url } = await scope.use(freshPostgres())
    if (file) await postgresTool("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", `--file=${file}`, url)
    return url
  }
  const path = join((await scope.use(temporaryFolder())).path, "tasks.db")
  if (file) copyFileSync(file, path)
  return `sqlite:${path}`
}

/** nl-task on a database, with a fake owner and fleet. They keep every call waiting until `answer`, so no task moves. */
export const openSite = (settings, store: string, file?: string) =>
  closable(async (scope) => {
    const [owner, fleet] = [await scope.use(startFakeOwner()), await scope.use(startFakeFleet())]
    const { promise, resolve: answer } = Promise.withResolvers<void>()
    for (const script of [owner.finished, owner.cancelled, owner.enter, fleet.dispatch, fleet.ask, fleet.cancel])
      script.always(() => promise)
    const database = await loadDatabase(scope, store, file)
    const nlTask = await scope.use(
      startNlTask({
        ...settings,
        database,
        owners: Record.map(settings.owners, (entry) => ({ ...entry, target: owner.target })),
        "external-systems": Record.map(settings["external-systems"], (entry) => ({ ...entry, url: fleet.url })),
      }),
    )
    return { ...nlTask, owner, fleet, answer }
  })

/** As JSON in which an absent field is null, so that a comparison sees it. */
export const asJson = (value: unknown) => JSON.parse(JSON.stringify(value, (_, field) => field ?? null))

/** What the API tells of a site's stored data. Tasks are by their business id. */
export const listingOf = async ({ rpc }) => {
  const pageSize = 1000
  const tasks = {}
  for (const { id: taskId, bizId } of (await rpc.listTasks({ pageSize })).tasks) {
    const { task } = await rpc.getTask({ taskId })
    const { events } = await rpc.listTaskEvents({ taskId, pageSize })
    // The operations are worked out, not stored.
    tasks[bizId] = { ...Record.remove(task, "allowedOperations"), events }
  }
  const { statuses, pauses, notices } = await rpc.getOverview()
  const { events } = await rpc.listTaskEvents({ site: true, pageSize })
  return asJson({ tasks, statuses, pauses, notices, events })
}
