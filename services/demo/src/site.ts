import { join } from "node:path"
import { TaskAdminServiceService, TransportTaskServiceService } from "@nl-task/contracts"
import { connect } from "@nl-task/grpc"
import { freePort, pulsarUrl, redisUrl, startNlTask, temporaryFolder } from "@nl-task/servers"
import { Effect, Record } from "effect"
import { type Journey, startOwner } from "./owner.ts"
import { formats, startSimulator } from "./simulator.ts"

export const callbackTypes = ["grpc", "feign", "mq"] as const

export interface SiteOptions {
  readonly callbackType: (typeof callbackTypes)[number]
  /** The time of one step of a vehicle. A move takes five. */
  readonly stepMs: number
  /** The first wait after a failed call. It doubles, to eight times this. */
  readonly backOffMs: number
  /** nl-task's. Free ones unless set. */
  readonly ports?: { readonly grpc: number; readonly http: number }
  /** Laid over nl-task's settings. */
  readonly settings?: object
  readonly seed?: number
}

/** What a pallet of the WMS carries, and where it stood at first. */
export interface Load {
  readonly pallet: string
  readonly sku: string
  readonly quantity: number
  readonly point: string
}

export const docks = ["OUT_001", "OUT_002", "OUT_003", "OUT_004"]
export const transferPoints = ["TR_01", "TR_02", "TR_03", "TR_04"]

/** How many moves each system, and each transfer point, may have at once. */
export const caps = { systems: { ACS: 10, WCS: 12, AGV: 8 }, transferPoint: 4 }

const startMq = Effect.all({ pulsar: pulsarUrl, redis: redisUrl }, { concurrency: "unbounded" })

/** nl-task, the LMS, the WMS and three simulated fleets, each a process, with empty books in a temporary folder. */
export const startSite = Effect.fnUntraced(function* (options: SiteOptions) {
  const { callbackType, stepMs, backOffMs, seed = 1 } = options
  const ports = options.ports ?? { grpc: yield* freePort, http: yield* freePort }
  const [grpc, http] = [`127.0.0.1:${ports.grpc}`, `127.0.0.1:${ports.http}`]
  const folder = yield* temporaryFolder("site")
  const mq = callbackType === "mq" ? yield* startMq : undefined

  const flagsOf = (database: string) => [
    `--database=sqlite:${join(folder, database)}`,
    `--back-off-ms=${backOffMs}`,
    `--max-back-off-ms=${8 * backOffMs}`,
    ...(mq ? [`--pulsar=${mq.pulsar}`, `--redis=${mq.redis}`, `--task-service=${grpc}`] : []),
  ]
  const [lms, wms, simulator] = yield* Effect.all(
    [
      startOwner("LMS", flagsOf("lms.db")),
      startOwner("WMS", flagsOf("wms.db")),
      startSimulator({ reportTo: `http://${http}`, stepMs, seed }),
    ],
    { concurrency: "unbounded" },
  )
  const service = yield* startNlTask({
    "callback-type": callbackType,
    grpc: { listen: grpc },
    http: { listen: http },
    ...(mq && { pulsar: { url: mq.pulsar } }),
    owners: {
      LMS: { ...lms.settings, handlers: ["LMS_TWO_IN_TASK"] },
      WMS: { ...wms.settings, handlers: ["WMS_OUTBOUND_TASK"] },
    },
    "external-systems": Record.map(formats, (driver, name) => ({
      driver,
      url: `http://${simulator.addresses[name]}`,
      cap: caps.systems[name],
      // SEER RDS reports nothing, and is polled.
      "ask-after": `${(driver === "seer" ? 1 : 10) * Math.max(stepMs, 50)}ms`,
    })),
    points: { "TR_*": { cap: caps.transferPoint } },
    timing: { "back-off": `${backOffMs}ms`, "max-back-off": `${8 * backOffMs}ms`, sweep: "25ms" },
    ...options.settings,
  })
  const api = yield* connect({ ...TransportTaskServiceService, ...TaskAdminServiceService }, { target: grpc })
  yield* wms.setPoints(docks)

  const loads: Array<Load> = []
  return {
    service,
    api,
    lms,
    wms,
    simulator,
    /** All that the WMS was ever given. */
    loads: loads as ReadonlyArray<Load>,
    /** Puts pallets on the floor and into the WMS's stock. */
    stock: Effect.fnUntraced(function* (pallets: ReadonlyArray<Load>) {
      loads.push(...pallets)
      yield* simulator.place(Record.fromIterableWith(pallets, ({ pallet, point }) => [pallet, point]))
      yield* wms.send("POST", "/stock", { pallets })
    }),
    /** Puts pallets at their doors and opens their inbounds in the LMS. Gives the tasks to create. */
    receive: Effect.fnUntraced(function* (inbounds: ReadonlyArray<Journey & { from: string; to: string }>) {
      yield* simulator.place(Record.fromIterableWith(inbounds, ({ pallet, from }) => [pallet, from]))
      yield* lms.setPoints(inbounds.map(({ to }) => to))
      return yield* lms.open(inbounds)
    }),
  }
})

export type Site = Effect.Success<ReturnType<typeof startSite>>
