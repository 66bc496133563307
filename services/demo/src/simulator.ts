import { startProgram } from "@nl-task/servers"
import { Effect, Record, Schema } from "effect"
import { jsonApi } from "./json-api.ts"

/** The site's external systems, and the wire format of each. */
export const formats = { ACS: "http", WCS: "seer", AGV: "hikrobot" } as const

const { String: Text } = Schema
const Peaks = Schema.Record(Text, Schema.Number)

const Order = Schema.Struct({
  name: Text,
  system: Text,
  carrier: Text,
  from: Text,
  to: Text,
  phase: Text,
  state: Schema.Literals(["live", "failed", "finished", "cancelled", "forgotten"]),
  picked: Schema.Boolean,
  putDownAt: Text,
  dispatches: Schema.Number,
})

/** What physically happened. */
const Ledger = Schema.Struct({
  orders: Schema.Array(Order),
  /** A point, or "on <vehicle>". */
  carriers: Schema.Record(Text, Text),
  emptyPicks: Schema.Array(Schema.Struct({ carrier: Text, point: Text })),
  peaks: Schema.Struct({ systems: Peaks, points: Peaks, carriers: Peaks }),
})
export type Ledger = typeof Ledger.Type

/** Runs the fleet simulator, and speaks to its control API, which services/fleet-sim/README.md lists. */
export const startSimulator = Effect.fnUntraced(function* (options: {
  reportTo: string
  stepMs: number
  seed: number
}) {
  const program = yield* startProgram({
    main: "services/fleet-sim/src/main.ts",
    args: [
      ...Object.entries(formats).map(([name, format]) => `--system=${name}=${format}`),
      `--report-to=${options.reportTo}`,
      `--step-ms=${options.stepMs}`,
      `--seed=${options.seed}`,
    ],
  })
  const addresses = Record.map(program.ready(), String)
  const { send, read } = jsonApi(String(addresses.control))
  return {
    program,
    addresses,
    send,
    ledger: read("/ledger", Ledger),
    configure: (system: string, behaviour: object) => send("PATCH", `/systems/${system}`, behaviour),
    addFault: (system: string, fault: object) => send("POST", `/systems/${system}/faults`, fault),
    /** By carrier, the point where it now stands. */
    place: (places: Readonly<Record<string, string>>) => send("POST", "/carriers", places),
  }
})
