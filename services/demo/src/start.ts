import { freePort, isPortFree } from "@nl-task/servers"
import { Console, Effect, Schema } from "effect"
import { Flag } from "effect/cli"
import { callbackTypeFlag, presentSite, runCommand } from "./command.ts"
import { firstRequest, openFirstInbound } from "./first-inbound.ts"
import { DemoError } from "./json-api.ts"
import { printHeading } from "./print.ts"
import type { Site } from "./site.ts"
import { runTraffic } from "./traffic.ts"

const portFlag = (name: string, port: number) =>
  Flag.Int(`${name}-port`).pipe(
    Flag.withDescription(`nl-task's ${name} port: ${port} unless set, and 0 takes a free one`),
    Flag.withSchema(Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: 65_535 }))),
    Flag.withDefault(port),
  )

const claimPort = Effect.fnUntraced(function* (name: string, port: number) {
  if (port === 0) return yield* freePort
  if (yield* isPortFree(port)) return port
  const advice = `Stop what listens there, or choose another with --${name}-port (0 takes a free one).`
  return yield* new DemoError({ message: `Port ${port} is taken. ${advice}` })
})

const printInvitation = Effect.fnUntraced(function* ({ service, lms }: Site) {
  const call = (name: string, data: string) => `grpcurl -plaintext -d ${data} ${service.grpc} nl.task.v1.${name}`
  const quoted = (json: object) => `'${JSON.stringify(json)}'`
  const inbound = { orders: [{ bizId: "1000002", pallet: "P002", from: "IN_002", system: "AGV" }] }
  const lines = {
    "Create a task": call("TransportTaskService/CreateTask", quoted(firstRequest)),
    "See it finish, within a few seconds": call(
      "TransportTaskService/ListTasks",
      quoted({ filter: { bizId: firstRequest.bizId } }),
    ),
    "Move a pallet of your own: the LMS opens the inbound, and words the request": [
      `curl -s -d ${quoted(inbound)} http://${lms.http}/inbounds`,
      call("TransportTaskService/BatchCreateTasks", "@"),
    ].join(" | "),
    "Find what needs a person": call("TransportTaskService/ListTasks", quoted({ filter: { attention: true } })),
    "List every call": `grpcurl -plaintext ${service.grpc} describe`,
  }
  yield* printHeading(`Console: http://${service.http}/`)
  for (const [purpose, line] of Object.entries(lines)) yield* Console.log(`\n  # ${purpose}\n  ${line}`)
  yield* printHeading("The site is up. Ctrl-C stops it, and its data goes with it.")
})

/** Fails as soon as one of the site's processes has ended. */
const watchProcesses = ({ service, lms, wms, simulator }: Site) =>
  Effect.forEach(
    Object.entries({ "nl-task": service, LMS: lms.program, WMS: wms.program, "The simulator": simulator.program }),
    ([name, { exited, logs }]) =>
      Effect.flatMap(exited, (code) => new DemoError({ message: `${name} ended with code ${code}:\n${logs()}` })),
    { concurrency: "unbounded", discard: true },
  )

const spareStorage = Array.from({ length: 99 }, (_, index) => `A01_02_${String(index + 1).padStart(2, "0")}`)

runCommand(
  {
    name: "start",
    description: "Runs a whole site with simulated traffic, until Ctrl-C.",
    flags: {
      callbackType: callbackTypeFlag,
      grpcPort: portFlag("grpc", 50_051),
      httpPort: portFlag("http", 8080),
      isQuiet: Flag.Boolean("no-traffic").pipe(Flag.withDescription("Create no task"), Flag.withDefault(false)),
    },
  },
  Effect.fnUntraced(function* ({ callbackType, grpcPort, httpPort, isQuiet }) {
    const ports = { grpc: yield* claimPort("grpc", grpcPort), http: yield* claimPort("http", httpPort) }
    const site = yield* presentSite({ callbackType, ports, stepMs: 1000, backOffMs: 1000 })
    yield* openFirstInbound(site)
    yield* site.lms.setPoints(spareStorage)
    if (!isQuiet) yield* Effect.forkScoped(runTraffic(site))
    yield* printInvitation(site)
    yield* watchProcesses(site)
  }),
)
