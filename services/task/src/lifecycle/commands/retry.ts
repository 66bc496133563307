import type { Command } from "../command.ts"
import { refusal } from "../refusal.ts"
import { audited, type Step } from "../step.ts"
import { idle, initial, orderNameOf } from "../task.ts"
import { overtakeQuestion } from "./order.ts"
import { mayStart } from "./start.ts"

/** Back to the start, with nothing of the earlier try left. */
const restart = (step: Step, startPointCode: string, orderNo: number) => {
  const { out, sends, progress, failure, retry, cancel, askFirst, picked, pick, gate, redirect } = initial
  const { task } = step
  step.amend({
    startPointCode: startPointCode || task.spec.startPointCode,
    endPointCode: task.redirect?.refused === false ? task.redirect.pointCode : task.spec.endPointCode,
  })
  step.set({ out, sends, progress, failure, retry, cancel, askFirst, picked, pick, gate, redirect })
  step.enter(mayStart(step) ? "READY" : "CREATED", {
    orderNo,
    lastError: "",
    system: { ...idle, attempt: task.system.attempt },
    owner: { ...idle, attempt: task.owner.attempt },
  })
}

/** The order is failed or unknown. True if the operator had attested to its death, and a new one takes its place. */
export const settleRetry = (step: Step): boolean => {
  const { retry: request, picked, orderNo } = step.task
  step.set({ retry: null })
  if (!request?.orderIsDead || (picked && !request.startPointCode)) return false
  restart(step, request.startPointCode, orderNo + 1)
  step.record("NEW_ORDER", { message: orderNameOf(step.task) })
  return true
}

export const retry = (step: Step, command: Command<"Retry">) => {
  const { task } = step
  const { orderIsDead, startPointCode, orderName } = command
  const isRepeat = task.retried && (task.status !== "FAILED" || (orderName !== "" && orderName !== orderNameOf(task)))
  if (isRepeat) return
  if (task.status !== "FAILED") return step.refuse("ILLEGAL_TRANSITION", "only a FAILED task can be retried")
  if (orderName !== "" && orderName !== orderNameOf(task)) {
    return step.refuse("INVALID_FIELD", `its order is ${orderNameOf(task)}, not ${orderName}`, "order_name")
  }
  if (orderIsDead && task.picked && !startPointCode) {
    return step.refuse("INVALID_FIELD", "the load was picked, so say where it is now", "start_point_code")
  }
  if (task.out && !orderIsDead && !step.rules.system.canAsk) return attestationNeeded(step)

  step.set({ retried: true })
  if (!task.out) restart(step, startPointCode, task.orderNo)
  step.record(
    "RETRY_REQUESTED",
    audited(command, task.out && orderIsDead ? `order ${orderNameOf(task)} attested dead` : ""),
  )
  if (!task.out) return
  step.set({ retry: { orderIsDead, startPointCode }, askFirst: true })
  if (!step.rules.system.canAsk) return void settleRetry(step)
  overtakeQuestion(step)
  step.prompt("system")
}

export const attestationNeeded = (step: Pick<Step, "task">) =>
  refusal(
    "ATTESTATION_NEEDED",
    `Task ${step.task.spec.taskNo} is FAILED, and a vehicle may still have order ${orderNameOf(step.task)}. ` +
      "Make sure that none has, then call again with order_is_dead" +
      (step.task.picked ? " and the load's start_point_code" : ""),
  )
