import type { Command, Failure } from "../command.ts"
import { audited, isNoteworthy, type Note, type Step } from "../step.ts"
import { type Answer, type Gate, outcomeOf, type Task } from "../task.ts"
import { fits, pointFull } from "./destination.ts"
import { followOrder } from "./follow.ts"
import { carryOn, overtakeQuestion } from "./order.ts"
import { isAboutOldOrder, receive } from "./report.ts"

/**
 * The gate that an action repeats. One that names no point counts as a repeat, since after a redirect it could
 * not be told whether the vehicle stands at the old destination or the new one.
 */
export const gateFor = (task: Task, action: Command<"Action">): Gate | undefined => {
  const { gate } = task
  if (gate?.type !== action.type || isAboutOldOrder(task, action)) return undefined
  const isSame = gate.externalEventId === action.externalEventId || [gate.pointCode, ""].includes(action.pointCode)
  return isSame ? gate : undefined
}

const open = (step: Step, action: Command<"Action">, type: Gate["type"]) => {
  const { spec, picked, owner, system } = step.task
  const isOver = outcomeOf(step.task) !== undefined
  const { externalEventId, payload } = action
  const pointCode = action.pointCode || (type === "APPLY_ENTER" || picked ? spec.endPointCode : spec.startPointCode)
  const answer = { decision: isOver ? "ALLOW" : "WAIT" } as const
  const no = step.nextRequest()
  step.set({
    gate: { no, type, externalEventId, pointCode, payload, since: step.now, answer, asking: !isOver, released: false },
  })
  if (owner.calling === "gate") step.abandon("owner")
  if (system.calling === "release") step.abandon("system")
  step.prompt(isOver ? "system" : "owner")
}

export const action = (step: Step, command: Command<"Action">) => {
  const { type } = command
  const repeated = gateFor(step.task, command)
  if (repeated) {
    if (repeated.answer.decision !== "WAIT" || step.task.owner.calling === "gate") return
    step.set({ gate: { ...repeated, asking: true } })
    return step.work("owner", { dueAt: step.now })
  }
  const received = receive(step, command, "ACTION")
  if (received !== "apply") return received
  const isOver = outcomeOf(step.task) !== undefined
  if (isOver && type === "APPLY_ENTER")
    return step.refuse("TOO_LATE", "the move has ended, so the vehicle must not enter")

  const { progress } = step.task
  followOrder(step, "EXECUTING", { picked: type === "PICKED" }, "reported")
  if (progress !== step.task.progress) overtakeQuestion(step)
  if (type !== "PICKED") open(step, command, type)
  else if (!isOver && !step.task.pick) {
    step.set({ pick: { payload: command.payload, told: false } })
    step.prompt("owner")
  }
  const point = type === "PICKED" ? command.pointCode : step.task.gate?.pointCode
  step.record("ACTION", { message: point ? `${type} ${point}` : type, raw: command.raw })
}

const settle = (step: Step, gate: Gate, answer: Answer, note: Note) => {
  if (answer.decision === "REDIRECT") step.amend({ endPointCode: answer.pointCode })
  step.set({ gate: { ...gate, answer, asking: false } })
  if (step.rules.system.needsRelease) step.prompt("system")
  step.record("ACTION_ANSWERED", note)
}

const describe = (answer: Answer) =>
  answer.decision === "REDIRECT" ? `REDIRECT to ${answer.pointCode}` : answer.decision

const mayRedirect = ({ task }: Step, gate: Gate) => gate.type === "APPLY_ENTER" && !task.redirect

/** The owner is asked again: when the vehicle asks, or by us if it never will. */
const keepWaiting = (step: Step, gate: Gate) => {
  step.set({ gate: { ...gate, asking: step.rules.system.needsRelease } })
  step.backOff("owner")
}

export const relayed = (step: Step, { attempt, answer }: Command<"Relayed">) => {
  const call = step.endCall("owner", attempt, "answered")
  const { gate } = step.task
  if (call === "picked") {
    step.set({ pick: { payload: "", told: true } })
    step.record("PICKED_RELAYED")
    return step.prompt("owner")
  }
  if (call !== "gate" || !gate) return
  const isUsable = answer.decision !== "REDIRECT" || (mayRedirect(step, gate) && fits(step, answer.pointCode))
  if (answer.decision !== "WAIT" && isUsable) return settle(step, gate, answer, { message: describe(answer) })
  keepWaiting(step, gate)
  if (isNoteworthy(step.task.owner.tries)) {
    step.record("ACTION_WAITING", isUsable ? {} : { message: `${describe(answer)} is not possible now` })
  }
}

export const relayFailed = (step: Step, call: "picked" | "gate", failure: Failure): void => {
  const { gate, owner } = step.task
  step.noteFailure("RELAY_FAILED", failure.message, owner.failures)
  if (call === "gate" && gate) return keepWaiting(step, gate)
  if (!outcomeOf(step.task) || failure.kind !== "refused") return step.backOff("owner")
  // A handler that rejects the pick must not hold up the outcome, whose callback says `picked` too.
  step.set({ pick: { payload: "", told: true } })
  step.prompt("owner")
}

export const answerAction = (step: Step, command: Command<"AnswerAction">) => {
  const { gate, owner } = step.task
  const { answer } = command
  if (gate && describe(gate.answer) === describe(answer)) return
  if (gate?.answer.decision !== "WAIT") return step.refuse("ILLEGAL_TRANSITION", "no vehicle waits for an answer")
  if (answer.decision === "REDIRECT") {
    if (!mayRedirect(step, gate)) {
      return step.refuse(
        "ILLEGAL_TRANSITION",
        "only a request to enter, with no other change pending, can be redirected",
      )
    }
    if (!fits(step, answer.pointCode)) return pointFull(step, answer.pointCode)
  }
  if (owner.calling === "gate") step.abandon("owner")
  step.work("owner", { failures: 0 })
  settle(step, gate, answer, audited(command, describe(answer)))
}

export const released = (step: Step, { attempt }: Command<"Released">) => {
  if (!step.endCall("system", attempt, "answered")) return
  const { gate } = step.task
  if (gate) step.set({ gate: { ...gate, released: true } })
  step.record("VEHICLE_RELEASED")
  carryOn(step)
}

/** Once the order has ended, a refusal means that no vehicle waits. Nothing else would ever stop the retries. */
export const releaseFailed = (step: Step, { kind }: Failure): void => {
  const { gate, out } = step.task
  if (gate && !out && kind === "refused") step.set({ gate: { ...gate, released: true } })
}
