import { expect } from "bun:test"
import { eventually } from "../support/index.ts"
import { floor } from "./floor.ts"

const story = floor()
const opentcs = { driver: "opentcs" }

for (const phase of ["queued", "to-pick"]) {
  story(`a withdrawal at "${phase}" is a clean cancel`, opentcs, async ({ issued, drive, cancel, settles }) => {
    const task = await issued()
    const order = await drive(task, phase)
    const cancelling = cancel(task)
    await eventually(() => order.withdrawn)
    await drive(task)
    await settles(task, "CANCELLED")
    await cancelling
  })
}

for (const [phase, place, words] of [
  ["picking", "vehicle", "may be on"],
  ["carrying", "vehicle", "with the load on"],
  ["unloading", "destination", "may be at the destination"],
]) {
  story(`a withdrawal that lands at "${phase}" goes to a person`, opentcs, async (stage) => {
    const { nl, system, ledger, issued, drive, cancel, attention, outcomes } = stage
    system.faults.add({ kind: "slow-request", call: "cancel", times: 1 })
    const task = await issued()
    const cancelling = cancel(task)
    await eventually(() => system.status().calls.cancel === 1)
    const order = await drive(task, phase)
    system.proceed()
    await eventually(() => order.withdrawn)
    await drive(task)
    await attention(task, "ORDER_FAILED")
    await eventually(async () => expect((await nl.get(task)).lastError).toContain(words))
    expect(ledger.carriers.get(task.vehicleCode)).toBe(place === "vehicle" ? `on ${order.vehicle}` : task.endPointCode)
    expect(outcomes(task)).toEqual({ finished: [], cancelled: [] })
    await cancelling
  })
}

for (const driver of ["opentcs", "seer", "hikrobot"]) {
  story("no cancel is sent once the load is picked", { driver }, async (stage) => {
    const { system, issued, drive, cancel, settles } = stage
    system.faults.add({ kind: "lost-report" })
    const task = await issued()
    await drive(task, "carrying")
    expect(await cancel(task)).toBe("CANCEL_REFUSED")
    expect(system.status().calls.cancel).toBe(0)
    await drive(task)
    await settles(task, "FINISHED")
  })
}

for (const how of ["its webhook", "asking"]) {
  const settings = how === "asking" ? {} : { "ask-after": "1h" }
  story(
    `a cancel after a lost outbin, learnt by ${how}, names no place`,
    { driver: "hikrobot", settings },
    async (stage) => {
      const { nl, system, issued, drive, attention, outcomes } = stage
      system.faults.add({ kind: "lost-report" })
      const task = await issued()
      const order = await drive(task, "carrying")
      await eventually(() => system.status().unreported === 0)
      if (how === "its webhook") system.faults.clear()
      system.fleet.stop(order)
      await attention(task, "ORDER_FAILED")
      expect((await nl.get(task)).lastError).toContain("Check where the rack is")
      expect(outcomes(task)).toEqual({ finished: [], cancelled: [] })
    },
  )
}

story("a cancel that lands after the pick goes to a person", { driver: "hikrobot" }, async (stage) => {
  const { system, issued, drive, cancel, attention, outcomes } = stage
  system.faults.add({ kind: "lost-report" })
  system.faults.add({ kind: "slow-request", call: "cancel", times: 1 })
  const task = await issued()
  const cancelling = cancel(task)
  await eventually(() => system.status().calls.cancel === 1)
  const order = await drive(task, "carrying")
  system.proceed()
  await eventually(() => order.withdrawn)
  await drive(task)
  await attention(task, "ORDER_FAILED")
  expect(outcomes(task)).toEqual({ finished: [], cancelled: [] })
  await cancelling
})

for (const driver of ["hikrobot", "http"]) {
  for (const answer of [
    { decision: "ACTION_DECISION_ALLOW" },
    { decision: "ACTION_DECISION_REDIRECT", pointCode: "B7" },
  ]) {
    const plan = { driver, alone: true, behaviour: { gates: ["leave", "enter"] } }
    story(`a vehicle waits at the gate until ${answer.decision}`, plan, async ({ owner, issued, drive, settles }) => {
      owner.enter.always({ decision: "ACTION_DECISION_WAIT" })
      const task = await issued()
      const order = await drive(task, "entering")
      await eventually(() => owner.enter.requests.filter(({ taskId }) => taskId === task.id).length >= 2)
      expect(order.phase).toBe("entering")
      owner.enter.always(answer)
      await drive(task)
      await settles(task, "FINISHED", answer.pointCode)
    })
  }
}

story("a webhook that cannot be mapped is kept, and raises attention", { driver: "hikrobot" }, async (stage) => {
  const { name, nl, issued, attention } = stage
  const task = await issued()
  const body = JSON.stringify({ reqCode: "r1", method: "举升", taskCode: task.orderName })
  const reply = await fetch(`${nl.url}/webhooks/${name}/agv/agvCallbackService/agvCallback`, { method: "POST", body })
  expect(await reply.json()).toEqual({ code: "0", reqCode: "r1", message: expect.stringContaining("举升") })
  await attention(task, "UNREADABLE_FEEDBACK")
  const { events } = await nl.call("ListTaskEvents", { taskId: task.id })
  expect(events.map(({ raw }) => raw)).toContain(body)
})

story(
  "a lost reply to continueTask does not hold the task",
  { driver: "hikrobot", behaviour: { gates: ["leave"] } },
  async ({ system, issued, drive, settles }) => {
    system.faults.add({ kind: "lost-reply", call: "release", times: 1 })
    system.faults.add({ kind: "lost-report" })
    const task = await issued()
    await drive(task, "carrying")
    // The robot no longer waits, so each repeat is refused.
    await eventually(() => system.status().calls.release >= 3)
    await drive(task)
    await settles(task, "FINISHED")
  },
)

for (const driver of ["opentcs", "seer", "hikrobot"]) {
  story("forcing an order that stopped under way frees its carrier", { driver }, async (stage) => {
    const { nl, system, issued, drive, attention } = stage
    const task = await issued()
    system.fleet.stop(await drive(task, "carrying"))
    await attention(task, "ORDER_FAILED")
    await nl.call("ForceCancelTask", {
      taskId: task.id,
      actor: "ops",
      reason: "Unloaded by hand",
      actualPointCode: "X",
    })
    await nl.reaches(task, "CANCELLED")
    await issued({ vehicleCode: task.vehicleCode, startPointCode: "X" })
  })
}
