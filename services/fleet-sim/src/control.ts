import { Effect, Record, Schema, Struct } from "effect"
import { Behaviour } from "./behaviour.ts"
import { Fault } from "./faults.ts"
import type { Ledger } from "./ledger.ts"
import type { Handler } from "./listener.ts"
import type { System } from "./system.ts"
import { ok, type Reply, type Request } from "./wire/wire.ts"

const strictly = { onExcessProperty: "error" } as const
const decodeChanges = Schema.decodeUnknownEffect(Behaviour.mapFields(Struct.map(Schema.optionalKey)), strictly)
const decodeFault = Schema.decodeUnknownEffect(Fault, strictly)
const decodePlaces = Schema.decodeUnknownEffect(Schema.Record(Schema.String, Schema.String))

type Answer = Effect.Effect<Reply, { readonly message: string }>

const notFound = (what: string) => Effect.succeed({ status: 404, body: { message: `There is no such ${what}` } })

const orderVerbs = { step: "step", fail: "fail", resume: "resume", cancel: "stop" } as const

const controlOrder = ({ fleet }: System, method: string, [name = "", verb]: ReadonlyArray<string>): Answer => {
  const order = fleet.orders.get(name)
  if (!order) return notFound("order")
  if (method === "GET" && verb === undefined) return Effect.succeed(ok(order))
  const action = Object.entries(orderVerbs).find(([known]) => known === verb)?.[1]
  if (method !== "POST" || !action) return notFound("call")
  fleet[action](order)
  return Effect.succeed(ok(order))
}

const controlSystem = (
  system: System,
  { method, body }: Request,
  [verb = "", ...rest]: ReadonlyArray<string>,
): Answer => {
  if (verb === "orders") return controlOrder(system, method, rest)
  const done = (effect: Effect.Effect<void, { readonly message: string }>) =>
    Effect.map(effect, () => ok(system.status()))
  switch (`${method} ${verb}`.trim()) {
    case "GET":
      return done(Effect.void)
    case "PATCH":
      return done(Effect.flatMap(decodeChanges(body), system.configure))
    case "POST faults":
      return done(Effect.map(decodeFault(body), (fault) => system.faults.add(fault)))
    case "DELETE faults":
      return done(Effect.sync(() => system.faults.clear()))
    case "POST proceed":
      return done(Effect.sync(system.proceed))
    case "POST step":
      return done(Effect.sync(() => system.fleet.stepAll()))
    case "POST restart":
      return done(Effect.sync(() => system.fleet.restart()))
    default:
      return notFound("call")
  }
}

/** The control API, which README.md lists. */
export const controlApi = (systems: Readonly<Record<string, System>>, ledger: Ledger): Handler => {
  const route = (request: Request): Answer => {
    const [, section, name = "", ...rest] = request.path.split("/")
    if (section === "systems") {
      const system = Record.has(systems, name) ? systems[name] : undefined
      return system ? controlSystem(system, request, rest) : notFound("system")
    }
    if (request.method === "GET" && request.path === "/ledger") return Effect.succeed(ok(ledger))
    if (request.method !== "POST" || request.path !== "/carriers") return notFound("call")
    return Effect.map(decodePlaces(request.body), (places) => {
      for (const [carrier, point] of Object.entries(places)) ledger.carriers.set(carrier, point)
      return ok({})
    })
  }
  return (request) => Effect.catch(route(request), ({ message }) => Effect.succeed({ status: 400, body: { message } }))
}
