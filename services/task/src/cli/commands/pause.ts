import { PauseRequest, PauseResponse } from "@nl-task/contracts"
import { Effect } from "effect"
import { Command } from "effect/cli"
import { actor, reason } from "../audit.ts"
import { clientFlags as client, withService } from "../connection.ts"
import { described } from "../describe.ts"
import { maybe, text } from "../flags.ts"
import { jsonLine, report } from "../output.ts"
import { pauseTable } from "../task-view.ts"

const scope = {
  externalSystem: maybe(text("system", "NAME", "Only this external system's tasks")),
  pointPrefix: maybe(text("point-prefix", "PREFIX", "Only tasks from or to a point that begins with this")),
}

const pauseCommand = (name: "pause" | "resume") =>
  Command.make(
    name,
    { scope, reason, actor, client },
    Effect.fnUntraced(function* (given) {
      const reply = yield* withService(given.client, (service) => service[name](PauseRequest.fromPartial(given)))
      if (given.client.json) return yield* report([jsonLine(PauseResponse.toJSON(reply))])
      yield* report(reply.pauses.length > 0 ? pauseTable(reply.pauses) : ["Nothing is paused"])
    }),
  )

export const pause = pauseCommand("pause").pipe(
  described("Stop new dispatch, for the site, a system or some points", {
    details: "Moves under way go on. The pause lasts across restarts.",
    examples: { "One aisle": 'pause --point-prefix A01_ --reason "Rack inspection"' },
  }),
)

export const resume = pauseCommand("resume").pipe(
  described("End the pause with the same scope", {
    details: "It prints the pauses that are still in force.",
    examples: { "That aisle": 'resume --point-prefix A01_ --reason "Inspection done"' },
  }),
)
