import { Option } from "effect"
import { type Command, Flag } from "effect/cli"

const positive = (flag: Flag.Flag<number>) =>
  Flag.filter(
    flag,
    (value) => value > 0,
    () => "a number above 0",
  )

const amount = (flag: Flag.Flag<number>, value: number, description: string) =>
  positive(flag).pipe(Flag.withDefault(value), Flag.withDescription(description))

/** A flag that may be repeated. Left out, it is undefined. */
const several = <A>(flag: Flag.Flag<A>, description: string) =>
  flag.pipe(
    Flag.atLeast(0),
    Flag.map((values) => (values.length > 0 ? values : undefined)),
    Flag.withDescription(`${description}; may be repeated`),
  )

export const optionalText = (name: string, description: string) =>
  Flag.String(name).pipe(Flag.optional, Flag.map(Option.getOrUndefined), Flag.withDescription(description))

export const flags = {
  seconds: amount(Flag.Finite("seconds"), 2, "The length of one measurement"),
  warmUpSeconds: amount(Flag.Finite("warm-up"), 3, "Seconds of load on a new process before it is measured"),
  rounds: amount(Flag.Int("rounds"), 3, "Measurements of each kind, whose median is shown"),
  inFlight: several(positive(Flag.Int("in-flight")), "Lifecycles at once, instead of the scenario's own numbers"),
  stores: several(Flag.Literals("store", ["sqlite", "postgres"]), "The store, instead of the scenario's own"),
  wires: several(Flag.Literals("wire", ["grpc", "json"]), "Only this wire, in lifecycle and peers").pipe(
    Flag.map((wires) => wires ?? (["grpc", "json"] as const)),
  ),
  closed: amount(Flag.Int("closed"), 1_000_000, "Closed tasks in the store of large"),
  waiting: amount(Flag.Int("waiting"), 100_000, "Waiting tasks in that store"),
  blocked: amount(Flag.Int("blocked"), 50_000, "Tasks at the head of the queue, in blocked"),
  backlog: amount(Flag.Int("backlog"), 10_000, "Tasks in each backlog of drain"),
  exported: amount(Flag.Int("exported"), 100_000, "Closed tasks, in export"),
  watchers: amount(Flag.Int("watchers"), 100, "Open streams, in watch"),
  peerRuntime: Flag.String("peer-runtime").pipe(
    Flag.withDefault("bun"),
    Flag.withDescription("What runs the peers' workers, such as node"),
  ),
  bunFlags: optionalText("bun-flags", "Flags for nl-task's Bun, such as --bun-flags=--cpu-prof-md"),
  json: optionalText("json", "Keeps the results in this file"),
}

export type Options = Command.Command.Config.Infer<typeof flags>
