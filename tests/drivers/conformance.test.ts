import { expect } from "bun:test"
import { eventually, found } from "../support/index.ts"
import { floor } from "./floor.ts"

const story = floor()

for (const driver of ["http", "hikrobot", "seer", "opentcs"]) {
  const isPolled = driver === "seer" || driver === "opentcs"
  const plan = { driver }

  story("a move is delivered", plan, async ({ nl, issued, drive, settles }) => {
    const task = await issued({ endPointCode: `库位/1 ?#${driver}` })
    await drive(task, "carrying")
    await nl.reaches(task, "EXECUTING")
    await drive(task)
    await settles(task, "FINISHED")
  })

  story("the move ends before the dispatch is answered", plan, async ({ nl, system, create, drive, settles }) => {
    system.faults.add({ kind: "slow-reply" })
    const task = await create()
    ;(await found(() => system.fleet.orders.get(task.orderName))).notBefore = 0
    await drive(task)
    if (!isPolled) await nl.reaches(task, "FINISHED")
    system.proceed()
    await settles(task, "FINISHED")
  })

  story("it accepts after our time-out", { driver, settings: { timeout: "1s" } }, async (stage) => {
    const { system, create, drive, settles, attention } = stage
    system.faults.add({ kind: "slow-request" })
    const task = await create()
    await attention(task, "ORDER_UNKNOWN")
    system.proceed()
    ;(await found(() => system.fleet.orders.get(task.orderName))).notBefore = 0
    await drive(task)
    await settles(task, "FINISHED")
  })

  story("a lost reply is repaired by asking", plan, async ({ system, issued, drive, settles }) => {
    system.faults.add({ kind: "lost-reply" })
    const task = await issued()
    system.fleet.orders.get(task.orderName).notBefore = 0
    await drive(task)
    await settles(task, "FINISHED")
  })

  story("lost feedback is repaired by asking", plan, async ({ system, issued, drive, settles }) => {
    system.faults.add({ kind: "lost-report" })
    const task = await issued()
    await drive(task)
    await settles(task, "FINISHED")
  })

  story("a busy or stopped system gets the move later", { driver, behaviour: { down: true } }, async (stage) => {
    const { nl, system, create, drive, settles } = stage
    system.faults.add({ kind: "busy", times: 2 })
    const task = await create()
    await found(async () => (await nl.get(task)).lastError)
    await system.configure({ down: false })
    await drive(task)
    await settles(task, "FINISHED")
    expect(system.status().calls.dispatch).toBe(3)
  })

  story("a rejected move goes to a person", plan, async ({ system, create, attention }) => {
    system.faults.add({ kind: "rejected" })
    await attention(await create(), "DISPATCH_REJECTED")
    expect(system.status().calls.dispatch).toBe(1)
  })

  story("a cancel waits for the dispatch in flight", plan, async ({ nl, system, create, cancel, settles }) => {
    system.faults.add({ kind: "slow-request" })
    const task = await create()
    await eventually(() => system.status().calls.dispatch === 1)
    const cancelling = cancel(task)
    await nl.reaches(task, "CANCEL_PENDING_EXTERNAL")
    expect(system.status().calls.cancel).toBe(0)
    system.proceed()
    await cancelling
    await settles(task, "CANCELLED")
  })

  story("a refused cancel lets the move go on", plan, async ({ system, issued, cancel, drive, settles }) => {
    system.faults.add({ kind: "rejected", call: "cancel" })
    const task = await issued()
    expect(await cancel(task)).toBe("CANCEL_REFUSED")
    await drive(task)
    await settles(task, "FINISHED")
  })

  for (const [title, isAnsweredFirst] of [
    ["an accepted cancel is delivered all the same", true],
    ["a cancel is accepted for an order that has finished", false],
  ]) {
    story(title, plan, async ({ system, issued, cancel, drive, settles }) => {
      system.faults.add({ kind: "ignored-cancel" })
      if (!isAnsweredFirst) system.faults.add({ kind: "lost-report" })
      if (!isAnsweredFirst) system.faults.add({ kind: "slow-reply", call: "cancel", times: 1 })
      const task = await issued()
      const cancelling = cancel(task)
      await eventually(() => system.faults.struck["ignored-cancel"] > 0)
      await drive(task)
      system.proceed()
      await settles(task, "FINISHED")
      await cancelling
    })
  }

  story("the fleet cancels unasked", plan, async ({ system, issued, cancel, attention, settles }) => {
    const task = await issued()
    system.fleet.stop(system.fleet.orders.get(task.orderName))
    // openTCS shows the same FAILED as for a vehicle's fault, so a person chooses between a retry and a cancel.
    if (driver === "opentcs") await attention(task, "ORDER_FAILED").then(() => cancel(task))
    await settles(task, "CANCELLED")
  })

  story("a fleet that restarts and forgets is not sent the move again", plan, async ({ system, issued, attention }) => {
    const task = await issued()
    system.fleet.restart()
    await attention(task, "ORDER_UNKNOWN")
    expect(system.status().calls.dispatch).toBe(1)
  })

  story("a failed order resumes", plan, async ({ nl, system, issued, drive, settles }) => {
    system.faults.add({ kind: "fail", phase: "carrying", times: 1 })
    const task = await issued()
    const order = await drive(task)
    await nl.reaches(task, "FAILED")
    system.fleet.resume(order)
    await nl.reaches(task, "EXECUTING")
    await drive(task)
    await settles(task, "FINISHED")
  })

  story("a failed order is retried as a new one", plan, async ({ nl, system, issued, drive, settles }) => {
    system.faults.add({ kind: "fail", phase: "to-pick", times: 1 })
    const task = await issued()
    await drive(task)
    await eventually(() => system.status().unreported === 0)
    await nl.reaches(task, "FAILED")
    await nl.call("RetryTask", { taskId: task.id, actor: "ops", reason: "The vehicle broke down", orderIsDead: true })
    await drive({ orderName: `${task.id}-2` })
    await settles(task, "FINISHED")
  })

  story(
    "a system that cannot be asked leaves a lost reply to a person",
    { driver, settings: { query: "none" } },
    async ({ system, create, attention }) => {
      system.faults.add({ kind: "lost-reply" })
      await attention(await create(), "ORDER_UNKNOWN")
      expect(system.status().calls).toMatchObject({ dispatch: 1, ask: 0 })
    },
  )

  story("a new destination is refused where there is no call for it", plan, async ({ nl, system, issued }) => {
    const change = nl.call("ChangeDestination", { taskId: (await issued()).id, endPointCode: "B" })
    expect(await change.catch(({ reason }) => reason)).toBe("DESTINATION_REFUSED")
    expect(system.status().calls.redirect).toBe(0)
  })
}

for (const how of ["plain", "mapped"]) {
  const mapping = how === "mapped" ? {} : undefined
  const plan = { driver: "http", settings: { "can-redirect": true, mapping } }

  story(
    `a new destination is refused, then accepted (${how})`,
    plan,
    async ({ nl, system, issued, drive, settles }) => {
      system.faults.add({ kind: "rejected", call: "redirect", times: 1 })
      const task = await issued()
      await drive(task, "carrying")
      const change = (endPointCode) => nl.call("ChangeDestination", { taskId: task.id, endPointCode })
      expect(await change("B1").catch(({ reason }) => reason)).toBe("DESTINATION_REFUSED")
      await change("B2")
      await drive(task)
      await settles(task, "FINISHED", "B2")
    },
  )
}
