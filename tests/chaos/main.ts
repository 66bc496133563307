import { Effect, Schema } from "effect"
import { Flag } from "effect/cli"
import { runCommand } from "../../services/demo/src/command.ts"
import { runChaos } from "./run.ts"
import { defaultPace } from "./site.ts"

const count = (name: string, description: string, usual: number) =>
  Flag.Int(name).pipe(
    Flag.withDescription(`${description}: ${usual} unless set`),
    Flag.withSchema(Schema.Int.check(Schema.isGreaterThan(0))),
    Flag.withDefault(usual),
  )

const headings = {
  figures: "The run",
  outcomes: "Tasks",
  faults: "Faults",
  parked: "Parked for the operator",
  attention: "Attention at the end",
  complaints: "Errors in the replicas' logs",
  resumptions: "From a replica's death or freeze until work has resumed (the target is 10 s)",
}

const chaos = async (flags: { tasks: number; faults: number; seed: number }) => {
  const timed = ["kill", "freeze", "kill", "freeze"] as const
  const report = await runChaos({ ...flags, pace: defaultPace, timed, onProgress: console.log })
  for (const [key, heading] of Object.entries(headings)) {
    console.log(`\n${heading}`)
    if (Object.keys(report[key]).length > 0) console.table(report[key])
    else console.log("None")
  }
  const { breaches } = report
  if (breaches.length > 0) throw new Error([`${breaches.length} breaches:`, ...breaches.slice(0, 50)].join("\n  "))
  console.log("\nNone lost, none moved twice, none booked twice, and the stock is right")
}

runCommand(
  {
    name: "chaos",
    description: "Runs three replicas with default settings through faults under load, and checks every promise.",
    flags: {
      tasks: count("tasks", "At least so many tasks", 10_000),
      faults: count("faults", "So many faults, beside the four that are timed", 30),
      seed: count("seed", "Chooses the journeys and the faults", 1),
    },
  },
  (flags) => Effect.tryPromise({ try: () => chaos(flags), catch: (error) => ({ message: String(error) }) }),
)
