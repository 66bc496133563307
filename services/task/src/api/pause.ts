import type { ActivePause, PauseRequest, TaskAdminServiceService } from "@nl-task/contracts"
import { Effect, Schema } from "effect"
import { pauseJob } from "../engine/jobs.ts"
import type { Pause } from "../lifecycle/claims.ts"
import type { Caller } from "./access.ts"
import { type ApiContext, auditOf, type Handlers } from "./context.ts"
import { unknownName } from "./errors.ts"
import { auditFields, OptionalCode, validator } from "./validation.ts"

const validPause = validator(
  Schema.Struct({ ...auditFields, scope: Schema.Struct({ externalSystem: OptionalCode, pointPrefix: OptionalCode }) }),
)

export const pauseMessage = ({ externalSystem, pointPrefix, actor, reason, since }: Pause): ActivePause => ({
  scope: { externalSystem, pointPrefix },
  actor,
  reason,
  since: new Date(since),
})

export const pauseHandlers = ({
  settings,
  engine,
}: ApiContext): Pick<Handlers<typeof TaskAdminServiceService>, "pause" | "resume"> => {
  const systems = Object.keys(settings["external-systems"])
  const change = (to: "PAUSED" | "RESUMED") =>
    Effect.fnUntraced(function* (request: PauseRequest, caller: Caller) {
      const { scope } = yield* validPause({
        ...request,
        scope: request.scope ?? { externalSystem: "", pointPrefix: "" },
      })
      // A pause of a misspelt system would stop nothing, while the operator believes that it has.
      const unknown = unknownName("UNKNOWN_SYSTEM", "scope.external_system", scope.externalSystem, systems)
      if (to === "PAUSED" && scope.externalSystem !== "" && unknown) return yield* unknown
      // Caps are written "A01_*", so people write prefixes that way too.
      const pointPrefix = scope.pointPrefix.replace(/\*$/, "")
      const result = yield* engine.submit(pauseJob({ ...scope, pointPrefix }, yield* auditOf(request, caller), to))
      return { pauses: (yield* Effect.fromResult(result)).map(pauseMessage) }
    })
  return { pause: change("PAUSED"), resume: change("RESUMED") }
}
