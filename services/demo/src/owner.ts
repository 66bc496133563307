import { BatchCreateTasksRequest } from "@nl-task/contracts"
import { startProgram } from "@nl-task/servers"
import { Effect, Schema } from "effect"
import { jsonApi } from "./json-api.ts"

const { String: Text, Number: Quantity } = Schema
const listOf = <const Fields extends Schema.Struct.Fields>(fields: Fields) => Schema.Array(Schema.Struct(fields))

const Books = Schema.Struct({
  points: listOf({ code: Text, blocked: Schema.Boolean }),
  pallets: listOf({ code: Text, point: Schema.NullOr(Text) }),
  orders: listOf({ bizId: Text, pallet: Text, status: Text, destination: Text }),
  journal: listOf({ eventId: Text }),
  /** The LMS's. */
  allocations: Schema.optionalKey(listOf({ point: Text, bizId: Text })),
  /** The WMS's. */
  stock: Schema.optionalKey(
    listOf({ sku: Text, available: Quantity, reserved: Quantity, shipped: Quantity, lost: Quantity }),
  ),
})
export type Books = typeof Books.Type

/** An inbound or an outbound, as packages/sample-owner/README.md describes it. */
export interface Journey {
  readonly bizId: string
  readonly pallet: string
  readonly from?: string
  readonly to?: string
  readonly system?: string
  readonly via?: { readonly point: string; readonly system: string } | undefined
  readonly whenOccupied?: "redirect" | "wait"
}

/** Runs a sample owner with empty books, and speaks to its API. */
export const startOwner = Effect.fnUntraced(function* (name: "LMS" | "WMS", flags: ReadonlyArray<string>) {
  const program = yield* startProgram({
    main: `services/${name.toLowerCase()}/src/main.ts`,
    args: ["--empty", "--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0", ...flags],
    env: { [`${name}_TOKEN`]: undefined },
  })
  const { grpc, feign, http } = program.ready()
  const { send, read } = jsonApi(String(http))
  return {
    program,
    http: String(http),
    /** Its entry under `owners`. */
    settings: { target: grpc, url: feign },
    send,
    books: read("/books", Books),
    setPoints: (points: ReadonlyArray<string>, blocked = false) => send("POST", "/points", { points, blocked }),
    setFailing: (failing: boolean) => send("POST", "/fault", { failing }),
    /** Opens orders in its books, and gives the tasks that it wants. */
    open: (orders: ReadonlyArray<Journey>) =>
      Effect.map(send("POST", name === "LMS" ? "/inbounds" : "/outbounds", { orders }), (json) =>
        BatchCreateTasksRequest.fromJSON(json),
      ),
  }
})
