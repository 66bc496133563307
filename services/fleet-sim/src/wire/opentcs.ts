import { Schema } from "effect"
import type { Order } from "../order.ts"
import { ok, orderCall, type Reply, type Wire, withBody } from "./wire.ts"

/** A kernel looks at a new order after this long, unless its dispatcher is triggered. */
const idleDispatchMs = 10_000
const steps = [0, 1, 2, 3].map((routeIndex) => ({ routeIndex }))
const lastStep = steps.length - 1

const error = (status: number, message: string): Reply => ({ status, body: [message] })

const stateOf = ({ state, phase, withdrawn, notBefore }: Order) => {
  if (state !== "live") return state === "finished" && !withdrawn ? "FINISHED" : "FAILED"
  if (phase === "queued") return notBefore > Date.now() ? "RAW" : "DISPATCHABLE"
  return withdrawn ? "WITHDRAWN" : "BEING_PROCESSED"
}

/** The drive order under way: none, to the pick, to the unload, or past both. */
const legOf = (order: Order) => {
  if (stateOf(order) === "FINISHED") return 2
  return order.phase === "queued" ? -1 : order.phase === "to-pick" || order.phase === "picking" ? 0 : 1
}

/** The last step of the route that the vehicle has carried out. The pick or unload is part of the last one. */
const stepOf = (order: Order) => {
  const { phase, state, picked, putDownAt } = order
  if (phase === "queued" || stateOf(order) === "FINISHED") return -1
  if (phase === "picking") return picked ? lastStep : lastStep - 1
  if (phase === "unloading") return putDownAt ? lastStep : lastStep - 1
  return state === "cancelled" ? 1 : -1
}

const describe = (order: Order) => {
  const leg = legOf(order)
  const destinations = [
    { locationName: order.from, operation: "Load cargo" },
    { locationName: order.to, operation: "Unload cargo" },
  ].map((place, index) => ({ ...place, state: index < leg ? "FINISHED" : index === leg ? "TRAVELLING" : "PRISTINE" }))
  return {
    name: order.name,
    state: stateOf(order),
    processingVehicle: order.vehicle || null,
    destinations,
    driveOrders: destinations.map(({ state }) => ({ state, route: leg < 0 ? null : { steps } })),
    currentDriveOrderIndex: leg,
    currentRouteStepIndex: stepOf(order),
  }
}

const Destination = Schema.Struct({ locationName: Schema.NonEmptyString, operation: Schema.NonEmptyString })

const create = withBody(
  Schema.Struct({
    destinations: Schema.Tuple([Destination, Destination]),
    properties: Schema.optionalKey(Schema.Array(Schema.Struct({ key: Schema.String, value: Schema.String }))),
  }),
  error(400, "Could not parse JSON input"),
  ({ destinations: [{ locationName: from }, { locationName: to }], properties }, fleet, name) => {
    const carrier = properties?.find(({ key }) => key === "carrier")?.value ?? name
    const run = () => {
      const order = fleet.accept({ name, carrier, from, to }, Date.now() + idleDispatchMs)
      return order ? ok(describe(order)) : error(409, `Object name already exists: ${name}`)
    }
    return { kind: "dispatch", name, carrier, run, refusal: error(404, from) }
  },
)

/** The web API v1 of openTCS 7.5. It has no cancelled state, and accepts the withdrawal of any order that it knows. */
export const opentcs: Wire = {
  defaults: { cancelWithLoad: "keep" },

  route: ({ method, path, body }, fleet) => {
    const [, name = "", verb = ""] = /^\/v1\/transportOrders\/([^/]+)(\/\w+)?$/.exec(path) ?? []
    const replies = { unknown: error(404, `Unknown transport order: ${name}`), refusal: error(400, "Refused") }
    switch (name && `${method}${verb}`) {
      case "POST":
        return create(body, fleet, name)
      case "POST/trigger":
        for (const order of fleet.live) order.notBefore = 0
        return ok()
      case "GET":
        return orderCall(fleet, { kind: "ask", name, ...replies }, (order) => ok(describe(order)))
      case "POST/withdrawal":
        return orderCall(fleet, { kind: "cancel", name, ...replies }, (order) => {
          if (order.state === "live") fleet.cancel(order)
          return ok()
        })
      default:
        return undefined
    }
  },
}
