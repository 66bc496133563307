import {
  BatchCreateTasksRequest,
  CreateTaskRequest,
  limits,
  ReportFeedbackRequest,
  TransportTaskServiceService,
} from "@nl-task/contracts"
import { type SettingsTree, startNlTask, startPostgres } from "@nl-task/servers"
import { Array as Arr, Effect, Record, type Scope } from "effect"
import { jsonClient } from "../../support/client.ts"
import { grpcCaller } from "../driver/grpc.ts"
import { post } from "../driver/http.ts"
import type { Ledger } from "../driver/ledger.ts"
import type { TaskRequest } from "../driver/requests.ts"
import { fleetStub, grpcOwnerStub, httpOwnerStub } from "../driver/stubs.ts"
import type { Options } from "../options.ts"
import type { Contender, Running } from "./contender.ts"

export const storeNames = { sqlite: "SQLite", postgres: "PostgreSQL" } as const
export const wireNames = { grpc: "gRPC", json: "JSON" } as const
export type StoreKind = keyof typeof storeNames
export type Wire = keyof typeof wireNames

export interface Database {
  readonly url: string
  readonly pids: ReadonlyArray<number>
}

type Entries = Readonly<Record<string, SettingsTree>>

export interface Setup {
  /** An empty store of this kind, or a database that exists. SQLite unless set. */
  readonly store?: StoreKind | Database
  /** For create, feedback and callback. gRPC unless set. */
  readonly wire?: Wire
  /** Laid over the settings. */
  readonly settings?: SettingsTree
  /** By name, laid over the address of the stub. The driver's tasks are those of LMS and ACS. */
  readonly owners?: Entries
  readonly systems?: Entries
}

export const emptyDatabase = (store: StoreKind) =>
  store === "sqlite"
    ? Effect.succeed<Database>({ url: "sqlite:tasks.db", pids: [] })
    : Effect.map(startPostgres, (server): Database => ({ url: server.url, pids: [server.pid()] }))

const { batchCreateTasks, createTask, reportFeedback } = TransportTaskServiceService

const finishOf = (taskId: string) => ({ taskId, externalEventId: "e1", type: "FEEDBACK_TYPE_FINISHED" }) as const

const jsonCalls = (url: string) => ({
  create: (request: TaskRequest) => post(url + createTask.path, request),
  finish: (id: string) => post(url + reportFeedback.path, finishOf(id)),
})

const grpcCalls = (send: Effect.Success<ReturnType<typeof grpcCaller>>) => ({
  create: (request: TaskRequest) =>
    send(createTask.path, createTask.requestSerialize(CreateTaskRequest.fromPartial(request))),
  finish: (id: string) =>
    send(reportFeedback.path, reportFeedback.requestSerialize(ReportFeedbackRequest.fromPartial(finishOf(id)))),
})

const over = (stub: SettingsTree, entries: Entries) => Record.map(entries, (entry) => ({ ...stub, ...entry }))

/** Runs nl-task with its stubs, on default settings unless the setup says otherwise. */
export const launch = Effect.fnUntraced(function* (ledger: Ledger, { bunFlags }: Options, setup: Setup = {}) {
  const { store = "sqlite", wire = "grpc", owners, systems } = setup
  const database = typeof store === "string" ? yield* emptyDatabase(store) : store
  const owner = wire === "grpc" ? { target: yield* grpcOwnerStub(ledger) } : { url: yield* httpOwnerStub(ledger) }
  const system = { driver: "http", url: yield* fleetStub(ledger) }
  const settings = {
    "callback-type": wire === "grpc" ? "grpc" : "feign",
    database: database.url,
    owners: over(owner, { LMS: {}, ...owners }),
    "external-systems": over(system, { ACS: {}, ...systems }),
    ...setup.settings,
  }
  const startedAtMs = performance.now()
  // The driver raises Bun's limit of open requests. nl-task runs without that, as it does by default.
  const service = yield* startNlTask(settings, {
    env: { BUN_OPTIONS: bunFlags, BUN_CONFIG_MAX_HTTP_REQUESTS: undefined },
  })
  const readyMs = performance.now() - startedAtMs
  // A profile is written only at a clean exit.
  yield* Effect.addFinalizer(() => service.stop)

  const url = `http://${service.http}`
  const { call } = jsonClient(url)
  const send = yield* grpcCaller(service.grpc)
  const countOf = async (status: string): Promise<number> => {
    const { statuses } = await call("GetOverview")
    return statuses.find((row: { status: string }) => row.status === `TASK_STATUS_${status}`)?.count ?? 0
  }
  const finishedBefore = yield* Effect.promise(() => countOf("FINISHED"))
  return {
    ...(wire === "grpc" ? grpcCalls(send) : jsonCalls(url)),
    finalCount: async () => (await countOf("FINISHED")) - finishedBefore,
    pids: { service: [service.pid()], database: database.pids },
    service,
    url,
    readyMs,
    call,
    send,
    countOf,
  }
})

export type NlTask = Effect.Success<ReturnType<typeof launch>>

/** Stores tasks through BatchCreateTasks, in as few calls as it allows. */
export const createAll = async ({ send }: NlTask, requests: ReadonlyArray<Partial<CreateTaskRequest>>) => {
  for (const chunk of Arr.chunksOf(requests, limits.batchSize)) {
    const message = BatchCreateTasksRequest.fromPartial({ requests: chunk })
    await send(batchCreateTasks.path, batchCreateTasks.requestSerialize(message))
  }
}

/** `adapt` prepares the service further, or replaces some of the driver's calls. */
export const nlTask = (
  name: string,
  options: Options,
  setup?: Setup,
  adapt?: (service: NlTask, ledger: Ledger) => Effect.Effect<Partial<Running> | void, { message: string }, Scope.Scope>,
): Contender => ({
  name,
  start: Effect.fnUntraced(function* (ledger) {
    const service = yield* launch(ledger, options, setup)
    return { ...service, ...(adapt && (yield* adapt(service, ledger))) }
  }),
})

export const nameOf = (store: StoreKind, wire: Wire) => `nl-task, ${storeNames[store]}, ${wireNames[wire]}`

/** nl-task on each of these stores, through each wire of the options. */
export const nlTaskOn = (stores: ReadonlyArray<StoreKind>, options: Options) =>
  stores.flatMap((store) => options.wires.map((wire) => nlTask(nameOf(store, wire), options, { store, wire })))
