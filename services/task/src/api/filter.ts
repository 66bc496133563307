import type { TaskFilter } from "@nl-task/contracts"
import { Clock, Effect, Schema } from "effect"
import { type Status, statuses } from "../lifecycle/task.ts"
import { everything, type Filter } from "../store/filter.ts"
import { type Caller, narrow } from "./access.ts"
import { fieldError } from "./errors.ts"
import { choice, OptionalCode, Time, validator } from "./validation.ts"

const validFilter = validator(
  Schema.Struct({
    filter: Schema.Struct({
      statuses: Schema.Array(choice(...statuses.map((status) => `TASK_STATUS_${status}`))),
      ownerService: OptionalCode,
      externalSystem: OptionalCode,
      bizType: OptionalCode,
      bizId: OptionalCode,
      vehicleCode: OptionalCode,
      pointCode: OptionalCode,
      search: OptionalCode,
      attention: Schema.Boolean,
      createdAfter: Time,
      createdBefore: Time,
    }),
  }),
)

/** A request's filter, narrowed to what the caller may see. */
export const filterOf = Effect.fnUntraced(function* (message: TaskFilter | undefined, caller: Caller) {
  if (!message) return yield* Effect.fromResult(narrow(caller, everything))
  const { createdAfter, createdBefore, statuses: names, ...fields } = (yield* validFilter({ filter: message })).filter
  const minAgeMs = Math.round(Number(message.minAge?.seconds ?? 0) * 1000 + (message.minAge?.nanos ?? 0) / 1e6)
  if (minAgeMs < 0) return yield* fieldError("INVALID_FIELD", "filter.min_age", "must not be negative")
  const oldEnough = minAgeMs > 0 ? Math.max((yield* Clock.currentTimeMillis) - minAgeMs + 1, 0) : Infinity
  const filter: Filter = {
    ...fields,
    statuses: [...new Set(names)].map((name) => name.slice("TASK_STATUS_".length) as Status),
    createdFrom: createdAfter ? createdAfter.getTime() + 1 : 0,
    createdBefore: Math.min(createdBefore?.getTime() ?? Infinity, oldEnough),
  }
  return yield* Effect.fromResult(narrow(caller, filter))
})
