import { Operation } from "@nl-task/contracts"
import { Result } from "effect"
import type { Command } from "../lifecycle/command.ts"
import { confirmedByHand } from "../lifecycle/confirmation.ts"
import { decide } from "../lifecycle/decide.ts"
import type { Facts } from "../lifecycle/rules.ts"
import { eventIdOf, type Task } from "../lifecycle/task.ts"

const audit = { actor: "operator", reason: "" }
/** No request can name this point, so it differs from the task's own. */
const elsewhere = "\0"

const samples = (task: Task): ReadonlyArray<readonly [Operation, Command]> => [
  [Operation.ISSUE, { _tag: "Issue", actor: "" }],
  [Operation.CANCEL, { _tag: "Cancel", ...audit }],
  [Operation.CHANGE_DESTINATION, { _tag: "ChangeDestination", ...audit, pointCode: elsewhere }],
  [Operation.SET_PRIORITY, { _tag: "SetPriority", ...audit, priority: task.spec.priority + 1 }],
  [Operation.RETRY, { _tag: "Retry", ...audit, orderIsDead: true, startPointCode: elsewhere, orderName: "" }],
  [Operation.FORCE_FINISH, { _tag: "Force", ...audit, outcome: "FINISH", actualPointCode: elsewhere }],
  [Operation.FORCE_CANCEL, { _tag: "Force", ...audit, outcome: "CANCEL", actualPointCode: elsewhere }],
  [Operation.RETRY_CALLBACK, { _tag: "RetryCallback", ...audit }],
  [Operation.STOP_CALLBACK, { _tag: "StopCallback", ...audit }],
  [
    Operation.CONFIRM_BY_HAND,
    {
      _tag: "Confirm",
      confirmation: confirmedByHand({ step: "RESOLVE_STEP_CONFIRM", eventId: eventIdOf(task), ...audit }),
    },
  ],
  [Operation.RESUME_CALLBACK, { _tag: "ResumeCallback", ...audit }],
  [Operation.ANSWER_ACTION, { _tag: "AnswerAction", ...audit, answer: { decision: "ALLOW" } }],
  [Operation.RELEASE_CARRIER, { _tag: "ReleaseCarrier", ...audit }],
  [Operation.ACKNOWLEDGE, { _tag: "Acknowledge", ...audit }],
]

/** Asks the rules themselves which operations would change the task. The decisions are thrown away. */
export const allowedOperations = (task: Task, facts: Facts): Array<Operation> =>
  samples(task).flatMap(([operation, command]) => {
    const result = decide(task, command, facts)
    return Result.isSuccess(result) && result.success.task !== task ? [operation] : []
  })
