import { AnswerActionRequest, ChangeDestinationRequest, IssueTaskRequest, SetPriorityRequest } from "@nl-task/contracts"
import { Effect } from "effect"
import { Command } from "effect/cli"
import { actor, reason } from "../audit.ts"
import { clientFlags as client } from "../connection.ts"
import { described } from "../describe.ts"
import { CliFailure, usage } from "../failure.ts"
import { maybe, priority, text, toggle } from "../flags.ts"
import { taskArgument as task } from "../selection.ts"
import { actOnTask } from "../task-action.ts"

export const issue = Command.make("issue", { task, client }, (given) =>
  actOnTask(given.client, (service) => service.issueTask(IssueTaskRequest.fromPartial(given.task))),
).pipe(described("Release a held task", { examples: { "Let it go": "issue T202607130001" } }))

export const changeDestination = Command.make(
  "change-destination",
  { task, endPointCode: text("to", "POINT", "The new end point"), reason: maybe(reason), actor, client },
  Effect.fnUntraced(function* (given) {
    const request = ChangeDestinationRequest.fromPartial({ ...given, ...given.task })
    const reply = yield* actOnTask(given.client, (service) => service.changeDestination(request))
    if (!reply.task?.requestedEndPointCode) return
    const message = "The change is recorded, but the external system has not yet accepted it"
    return yield* new CliFailure({ kind: "pending", message })
  }),
).pipe(
  described("Send a task to another end point", {
    details: "After dispatch the external system is asked, and may refuse.",
    examples: { "The slot is blocked": 'change-destination T202607130001 --to A01_01_02 --reason "Slot blocked"' },
  }),
)

export const setPriority = Command.make("set-priority", { task, priority, reason, actor, client }, (given) =>
  actOnTask(given.client, (service) =>
    service.setPriority(SetPriorityRequest.fromPartial({ ...given, ...given.task })),
  ),
).pipe(
  described("Change the priority of a task that has not been dispatched", {
    examples: { "Move it up": 'set-priority T202607130001 --priority 9 --reason "The truck is waiting"' },
  }),
)

export const answer = Command.make(
  "answer",
  {
    task,
    allow: toggle("allow", "Let the vehicle go on"),
    pointCode: maybe(text("redirect", "POINT", "Send it to this point instead")),
    reason,
    actor,
    client,
  },
  Effect.fnUntraced(function* (given) {
    if (given.allow === Boolean(given.pointCode)) return yield* usage("Give either --allow or --redirect POINT")
    const decision = given.allow ? "ACTION_DECISION_ALLOW" : "ACTION_DECISION_REDIRECT"
    const request = AnswerActionRequest.fromPartial({ ...given, ...given.task, decision })
    yield* actOnTask(given.client, (service) => service.answerAction(request))
  }),
).pipe(
  described("Answer a vehicle that waits to enter or leave, in the owner's place", {
    examples: { "Let it in": 'answer T202607130001 --allow --reason "The slot is free"' },
  }),
)
