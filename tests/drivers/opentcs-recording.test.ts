import { expect, test } from "bun:test"
import { startSimulator } from "@nl-task/fleet-sim"
import { calling, driverFor, serving } from "./driver.ts"
import { recorded } from "./opentcs.fixture.ts"

const bodyOf = ({ body, routeSteps }) => ({
  ...body,
  driveOrders: routeSteps.map((length) => ({ route: length ? { steps: Array.from({ length }, () => ({})) } : null })),
})

/** Routes differ in length, so only whether the vehicle stopped on the last step is compared. */
const gist = ({ state, destinations, driveOrders, currentDriveOrderIndex: leg, currentRouteStepIndex: step }) => ({
  state,
  leg,
  destinations: destinations.map((destination) => destination.state),
  onLastStep: step + 1 === driveOrders[leg]?.route.steps.length,
})

test("the simulator answers as the kernel did", async () => {
  const sim = await startSimulator({ systems: { T: { format: "opentcs", stepMs: 0 } } })
  await using _ = { [Symbol.asyncDispose]: sim.stop }
  const { url, fleet } = sim.systems.T
  const call = (path, init) => fetch(`${url}/v1/transportOrders/${path}`, init)
  const destinations = ["A", "B"].map((locationName) => ({ locationName, operation: "Load cargo" }))
  const post = (path) => call(path, { method: "POST", body: JSON.stringify({ destinations }) })
  const whole = async (response) => ({ status: response.status, body: await response.json() })

  expect(gist(await (await post("1000")).json())).toEqual(gist(bodyOf(recorded.created)))
  expect(await whole(await post("1000"))).toEqual(recorded.nameTaken)
  expect(await whole(await call("1"))).toEqual(recorded.unknown)

  for (const name of ["queued", "to-pick", "picking", "carrying", "unloading", "finished", "vehicleFailed"]) {
    await post(name)
    await post("dispatcher/trigger")
    const order = fleet.orders.get(name)
    while (order.state === "live" && order.phase !== (name === "vehicleFailed" ? "carrying" : name)) fleet.step(order)
    if (name === "vehicleFailed") fleet.fail(order)
    else expect((await post(`${name}/withdrawal?immediate=false`)).status).toBe(200)
    fleet.step(order)
    expect([name, gist(await (await call(name)).json())]).toEqual([name, gist(bodyOf(recorded[name]))])
  }
})

test.each([
  ["queued", "CANCELLED"],
  ["to-pick", "CANCELLED"],
  ["picking", "FAILED"],
  ["carrying", "FAILED"],
  ["unloading", "FAILED"],
  ["vehicleFailed", "FAILED"],
  ["finished", "FINISHED"],
])("after our withdrawal, the kernel's reply for %s is read as %s", async (name, state) => {
  await using kernel = serving(() => Response.json(bodyOf(recorded[name])))
  const driver = await driverFor({ driver: "opentcs", url: kernel.url })
  expect(await calling(driver, "ask", { status: "TASK_STATUS_CANCEL_PENDING_EXTERNAL" })).toMatchObject({ state })
})

test.each([
  ["to-pick", "accepted", ["GET", "POST"]],
  ["picking", "refused", ["GET"]],
])("the cancel of a live order that is as far as %s is %s", async (name, outcome, methods) => {
  await using kernel = serving(() => Response.json({ ...bodyOf(recorded[name]), state: "BEING_PROCESSED" }))
  const driver = await driverFor({ driver: "opentcs", url: kernel.url })
  expect(await calling(driver, "cancel")).toMatchObject({ outcome })
  expect(kernel.requests.map(({ method }) => method)).toEqual(methods)
})
