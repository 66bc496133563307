import { BunRuntime, BunServices } from "@effect/platform-bun"
import { Effect, Logger, Option, Record } from "effect"
import { Command, Flag } from "effect/cli"
import { version } from "../package.json"
import { Behaviour, defaultBehaviour } from "./behaviour.ts"
import { makeSimulator } from "./simulator.ts"
import { type SystemOptions, wires } from "./system.ts"

const formats = Record.keys(wires)

const parseSystem = (text: string) => {
  const [, name, formatName, listen] = /^([^=]+)=(\w+)(?:@(.+:\d+))?$/.exec(text) ?? []
  const format = formats.find((known) => known === formatName)
  return Option.fromUndefinedOr(name && format ? { name, format, listen } : undefined)
}

const byName = (name: string, description: string) =>
  Flag.KeyValuePair(name).pipe(Flag.withDescription(description), Flag.withDefault<Record<string, string>>({}))

const flags = {
  systems: Flag.String("system").pipe(
    Flag.withDescription(`NAME=FORMAT[@HOST:PORT], once for each system. Formats: ${formats.join(", ")}`),
    Flag.filterMap(parseSystem, () => `NAME=FORMAT[@HOST:PORT], with one of ${formats.join(", ")}`),
    Flag.atLeast(1),
  ),
  control: Flag.String("control").pipe(
    Flag.withDescription("HOST:PORT of the control API"),
    Flag.withDefault("127.0.0.1:0"),
  ),
  reportTo: Flag.String("report-to").pipe(
    Flag.withDescription("The HTTP URL of nl-task, once for each replica"),
    Flag.withSchema(Behaviour.fields.reportTo.value),
    Flag.atLeast(0),
  ),
  tokens: byName("token", "NAME=TOKEN that a system presents to nl-task"),
  secrets: byName("webhook-secret", "NAME=SECRET in the path of a system's webhook"),
  stepMs: Flag.Int("step-ms").pipe(
    Flag.withDescription("The time of one step; a move takes five. With 0, steps are made by hand"),
    Flag.withSchema(Behaviour.fields.stepMs),
    Flag.withDefault(defaultBehaviour.stepMs),
  ),
  gates: Flag.Literals("gate", ["enter", "leave"]).pipe(
    Flag.withDescription("Where vehicles ask first"),
    Flag.atLeast(0),
  ),
  seed: Flag.Int("seed").pipe(Flag.withDescription("For faults that strike at a rate"), Flag.withDefault(1)),
}

const command = Command.make(
  "fleet-sim",
  flags,
  Effect.fnUntraced(function* ({ systems, control, seed, tokens, secrets, ...behaviour }) {
    const options = systems.map(({ name, ...system }): [string, SystemOptions] => [
      name,
      { ...system, ...behaviour, token: tokens[name] ?? "", webhookSecret: secrets[name] ?? "" },
    ])
    const simulator = yield* makeSimulator({ systems: Object.fromEntries(options), control, seed })
    yield* Effect.annotateLogs(Effect.log("ready"), {
      ...Record.map(simulator.systems, ({ address }) => address),
      control: simulator.control,
    })
    return yield* Effect.never
  }, Effect.scoped),
)

Command.run(command, { version }).pipe(
  Effect.provide([BunServices.layer, Logger.layer([Logger.consoleJson])]),
  BunRuntime.runMain,
)
