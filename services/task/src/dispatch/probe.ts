import { Task } from "@nl-task/contracts"
import { Effect } from "effect"
import type { CallFailure } from "../call-failure.ts"
import type { ExternalSystem } from "../config/external-system.ts"
import type { Driver } from "./dispatcher.ts"
import { endpointOf } from "./endpoint.ts"

/** No task has this id. */
const task = Task.fromPartial({ id: "0", orderName: "0" })

/** Finds out whether a system answers, and changes nothing in it. Gives what was found, in words. */
export const probe = (system: ExternalSystem, driver: Driver): Effect.Effect<string, CallFailure> =>
  driver.abilities.canAsk
    ? Effect.map(
        driver.ask({ task, callId: `probe-${Date.now()}` }),
        ({ state }) => `answers ${state} for a made-up order`,
      )
    : Effect.map(endpointOf(system)({ method: "HEAD", path: "/" }), ({ status }) => `answers HTTP ${status}`)
