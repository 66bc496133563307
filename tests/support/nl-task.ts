import type { ClientOptions } from "@nl-task/grpc"
import * as servers from "@nl-task/servers"
import { grpcClient, jsonClient } from "./client.ts"
import { eventually, type Patience } from "./eventually.ts"
import { startFakeFleet } from "./fake-fleet.ts"
import { startFakeOwner } from "./fake-owner.ts"
import { createRequest, unique } from "./requests.ts"
import { closable, type TestScope } from "./scope.ts"
import { freshPostgres, promised } from "./servers.ts"

type Settings = Record<string, unknown>
type TaskRef = string | { readonly id: string }

export interface NlTaskOptions extends Pick<servers.ProgramOptions, "env" | "onLine"> {
  /** Unless the settings name a `database`: a new SQLite file, or a fresh database on the shared PostgreSQL. */
  readonly store?: "sqlite" | "postgres"
  /** What calls present, unless they name another. */
  readonly token?: string
}

const quickTiming = { "back-off": "20ms", "max-back-off": "200ms", sweep: "20ms", "handler-limit": "1s" }

const idOf = (task: TaskRef) => (typeof task === "string" ? task : task.id)

const launch = async (scope: TestScope, settings: Settings, { store, token, ...options }: NlTaskOptions) => {
  const database = store === "postgres" ? (await scope.use(freshPostgres())).url : "sqlite:tasks.db"
  const complete = (tree: Settings) => ({
    "callback-type": "grpc",
    database,
    ...tree,
    timing: Object.assign({}, quickTiming, tree.timing),
  })
  const process = promised(await scope.run(servers.startNlTask(complete(settings), options)))
  const url = `${Object.hasOwn(settings.http ?? {}, "tls") ? "https" : "http"}://${process.http}`
  const { call, post } = jsonClient(url, token)
  const connect = (more: Partial<ClientOptions> = {}) => grpcClient(scope, { target: process.grpc, token, ...more })
  const get = async (task: TaskRef) => (await call("GetTask", { taskId: idOf(task) })).task

  return {
    ...process,
    url,
    /** Its database's URL, for a replica or a look inside. */
    database: String(complete(settings).database).replace(/^sqlite:(?!\/)/, `sqlite:${process.folder}/`),
    /** Lays keys over the first settings, from the next start on. */
    configure: (changes: Settings) => process.configure(complete({ ...settings, ...changes })),
    call,
    post,
    rpc: await connect(),
    /** Another gRPC client, say with another token. */
    connect,
    get,
    /** Creates a task from `createRequest(overrides)`. */
    create: async (overrides?: Settings) => (await call("CreateTask", createRequest(overrides))).task,
    /** Reports as the external system would: `feedback(task, "FINISHED")`. */
    feedback: (task: TaskRef, type: string, more: Settings = {}) =>
      call("ReportFeedback", {
        taskId: idOf(task),
        externalEventId: unique("e"),
        type: `FEEDBACK_TYPE_${type}`,
        ...more,
      }),
    /** Waits for a status, and gives the task: `reaches(task, "ISSUED")`. */
    reaches: (task: TaskRef, status: string, patience?: Patience) =>
      eventually(async () => {
        const now = await get(task)
        if (now.status === `TASK_STATUS_${status}`) return now
        throw new Error(`The task is not ${status}: ${JSON.stringify(now)}\nnl-task's log:\n${process.logs()}`)
      }, patience),
  }
}

/**
 * Runs nl-task as a process, from what stands under `nl.task` in its file. Unless set, the channel is `grpc` and
 * back-offs are short. It keeps its ports and database across `kill()`, `stop()`, `start()` and `restart()`.
 */
export const startNlTask = (settings: Settings, options: NlTaskOptions = {}) =>
  closable((scope) => launch(scope, settings, options))

/** nl-task with a fake owner "LMS" and a fake fleet "ACS". Keys under those two names are laid over their addresses. */
export const startFakeSite = (settings: Record<string, Settings | string> = {}, options: NlTaskOptions = {}) =>
  closable(async (scope) => {
    const [owner, fleet] = [await scope.use(startFakeOwner()), await scope.use(startFakeFleet())]
    const including = (key: string, name: string, address: Settings) => {
      const peers = (settings[key] ?? {}) as Record<string, Settings>
      return { [key]: { ...peers, [name]: { ...address, ...peers[name] } } }
    }
    const peers = {
      ...including("owners", "LMS", owner.settings),
      ...including("external-systems", "ACS", fleet.settings),
    }
    return { ...(await launch(scope, { ...settings, ...peers }, options)), owner, fleet }
  })

export type FakeSite = Awaited<ReturnType<typeof startFakeSite>>
