import { beforeAll, expect, test } from "bun:test"
import { startSimulator } from "@nl-task/fleet-sim"
import { eventually, found, freePort, startFakeOwner, startNlTask, suiteScope } from "../support/index.ts"

/**
 * Gives a function that declares a story. The stories of a file share one nl-task, and each has a simulated system
 * of its own, which is stepped by hand.
 */
export const floor = () => {
  const scope = suiteScope()
  const plans = {}
  let sim, owner, nl

  beforeAll(async () => {
    const each = (describe) =>
      Object.fromEntries(Object.entries(plans).map(([name, plan]) => [name, describe(plan, name)]))
    // Not port 0: while a system is down, an outgoing connection could take its port.
    for (const name of Object.keys(plans)) plans[name] = { ...plans[name], listen: `127.0.0.1:${await freePort()}` }
    sim = await startSimulator({
      systems: each(({ driver, behaviour, listen }) => ({ format: driver, listen, stepMs: 0, ...behaviour })),
    })
    await scope.use({ [Symbol.asyncDispose]: sim.stop })
    owner = await scope.use(startFakeOwner())
    const systems = each(({ driver, settings }, name) => ({
      driver,
      url: sim.systems[name].url,
      "ask-after": "150ms",
      timeout: "30s",
      ...settings,
    }))
    nl = await scope.use(startNlTask({ owners: { LMS: owner.settings }, "external-systems": systems }))
    await sim.configure({ reportTo: [nl.url] })
  })

  const stage = (name) => {
    const system = sim.systems[name]
    const orderOf = (task) => found(() => system.fleet.orders.get(task.orderName))
    /** Steps the order until it is in that phase, or has ended. */
    const drive = async (task, phase = "end") => {
      const order = await orderOf(task)
      await eventually(
        () => {
          if (order.phase === phase || order.state !== "live") return true
          system.fleet.step(order)
          return false
        },
        { intervalMs: 1 },
      )
      return order
    }
    const create = (fields) => nl.create({ externalSystem: name, ...fields })
    const outcomes = (task) =>
      Object.fromEntries(
        ["finished", "cancelled"].map((kind) => [
          kind,
          owner[kind].requests.filter(({ taskId }) => taskId === task.id),
        ]),
      )
    return {
      name,
      nl,
      owner,
      system,
      ledger: sim.ledger,
      create,
      drive,
      outcomes,
      issued: async (fields) => nl.reaches(await create(fields), "ISSUED"),
      /** Gives the reason of a refusal. */
      cancel: (task) =>
        nl.call("CancelTask", { taskId: task.id }).then(
          () => undefined,
          ({ reason }) => reason,
        ),
      attention: (task, reason) =>
        eventually(async () => expect((await nl.get(task)).attentionReason).toBe(`ATTENTION_REASON_${reason}`)),
      /** The owner's books and the floor agree, and the last order was sent once. */
      settles: async (task, status, point = status === "FINISHED" ? task.endPointCode : task.startPointCode) => {
        const settled = await nl.reaches(task, status)
        const { finished, cancelled } = outcomes(task)
        const [told, untold] = status === "FINISHED" ? [finished, cancelled] : [cancelled, finished]
        expect(untold).toEqual([])
        expect(told.at(-1).actualPointCode).toBe(point)
        expect(sim.ledger.carriers.get(task.vehicleCode) ?? task.startPointCode).toBe(point)
        expect((await orderOf(settled)).dispatches).toBe(1)
      },
    }
  }

  return (title, plan, play) => {
    const name = `S${Object.keys(plans).length}`
    plans[name] = plan
    // Stories are concurrent only where they leave the shared owner unscripted.
    ;(plan.alone ? test : test.concurrent)(`${plan.driver}: ${title}`, () => play(stage(name)))
  }
}
