import type { Callback } from "@nl-task/execute"
import { Effect, Schema } from "effect"
import { Code } from "./business.ts"
import type { Order } from "./tables.ts"

const withDefault = <S extends Schema.Top>(schema: S, value: S["Encoded"]) =>
  schema.pipe(Schema.withDecodingDefaultKey(Effect.succeed(value)))

const WhenOccupied = withDefault(Schema.Literals(["redirect", "wait"]), "redirect")

/** What the API takes for an order of either owner. */
export const journeyFields = {
  bizId: Code,
  pallet: Code,
  /** Unless set, the owner picks a point. */
  to: Schema.optionalKey(Code),
  /** The external system of the only or last leg. */
  system: withDefault(Code, "ACS"),
  /** A first leg: `system` takes the pallet to the transfer `point`. */
  via: Schema.optionalKey(Schema.Struct({ point: Code, system: Code })),
  whenOccupied: WhenOccupied,
}
export type Journey = Schema.Struct<typeof journeyFields>["Type"]

/** What the owner notes in a task's `requestPayload`. An empty one is a journey of one leg. */
const Leg = Schema.Struct({
  leg: withDefault(Schema.Int, 1),
  legs: withDefault(Schema.Int, 1),
  whenOccupied: WhenOccupied,
})

export const legOf = ({ requestPayload }: Callback) => {
  const { leg, legs, whenOccupied } = Schema.decodeUnknownSync(Leg)(requestPayload)
  return { number: leg, isLast: leg === legs, mayRedirect: leg === legs && whenOccupied === "redirect" }
}

/** The create requests of an order, in proto3 JSON. They are the same each time, so a repeat makes no new task. */
export const requestsFor = (
  kind: { readonly ownerService: string; readonly bizType: string; readonly handlerCode: string },
  { bizId, pallet, origin, destination }: Order,
  { system, via, whenOccupied }: Journey,
) => {
  const legs = via
    ? [
        { externalSystem: via.system, startPointCode: origin, endPointCode: via.point },
        { externalSystem: system, startPointCode: via.point, endPointCode: destination },
      ]
    : [{ externalSystem: system, startPointCode: origin, endPointCode: destination }]
  return legs.map((leg, index) => ({
    ...kind,
    ...leg,
    requestId: `${bizId}/${index + 1}`,
    ...(index > 0 && { predecessorRequestId: `${bizId}/${index}` }),
    bizId,
    vehicleCode: pallet,
    requestPayload: { leg: index + 1, legs: legs.length, whenOccupied },
  }))
}
