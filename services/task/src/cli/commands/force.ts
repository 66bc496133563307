import { ForceCancelTaskRequest, ForceFinishTaskRequest, ReleaseCarrierRequest } from "@nl-task/contracts"
import { Command } from "effect/cli"
import { actor, reason } from "../audit.ts"
import { clientFlags as client } from "../connection.ts"
import { described } from "../describe.ts"
import { maybe, text } from "../flags.ts"
import { taskArgument as task } from "../selection.ts"
import { actOnTask } from "../task-action.ts"

const forceFlags = (usualPlace: string) => ({
  task,
  actualPointCode: maybe(text("at", "POINT", `Where the load is (default ${usualPlace})`)),
  reason,
  actor,
  client,
})

const details = "A live order is withdrawn, and the owner is still called back."

export const forceFinish = Command.make("force-finish", forceFlags("the end point"), (given) =>
  actOnTask(given.client, (service) =>
    service.forceFinishTask(ForceFinishTaskRequest.fromPartial({ ...given, ...given.task })),
  ),
).pipe(
  described("Declare the load delivered", {
    details,
    examples: { "It was moved by hand": 'force-finish T202607130001 --at A01_01_01 --reason "Moved by forklift"' },
  }),
)

export const forceCancel = Command.make("force-cancel", forceFlags("the start point, or unknown if picked"), (given) =>
  actOnTask(given.client, (service) =>
    service.forceCancelTask(ForceCancelTaskRequest.fromPartial({ ...given, ...given.task })),
  ),
).pipe(
  described("Declare the move cancelled", {
    details,
    examples: { "The fleet cannot answer": 'force-cancel T202607130001 --at IN_001 --reason "Vehicle switched off"' },
  }),
)

export const releaseCarrier = Command.make("release-carrier", { task, reason, actor, client }, (given) =>
  actOnTask(given.client, (service) =>
    service.releaseCarrier(ReleaseCarrierRequest.fromPartial({ ...given, ...given.task })),
  ),
).pipe(
  described("Free a carrier that a force or a lost load keeps held", {
    examples: { "The pallet was found": 'release-carrier T202607130001 --reason "Found at IN_001"' },
  }),
)
