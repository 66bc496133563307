import { Effect, Schema } from "effect"
import { Flag } from "effect/cli"
import { runCommand } from "../../services/demo/src/command.ts"
import { startFakeSite } from "../support/index.ts"
import { allowedGrowthMiB, judgeGrowth, memoryMiB } from "./memory.ts"
import { soakLoad } from "./soak-load.ts"

const tickMs = 100
const mostOpen = 500
const defaultTiming = { "back-off": "1s", "max-back-off": "30s", sweep: "200ms" }

const soak = async (minutes: number, rate: number) => {
  await using site = await startFakeSite({ timing: defaultTiming })
  const { counts, lifecycle, look } = soakLoad(site)
  const open = new Set<Promise<unknown>>()
  const errors: Array<unknown> = []
  const samples: Array<number> = []
  const startedAt = performance.now()
  let begun = 0

  for (let second = 0; second < minutes * 60 && errors.length === 0; second++) {
    look(second).catch((error) => errors.push(error))
    for (let tick = tickMs; tick <= 1000; tick += tickMs) {
      while (begun < rate * (second + tick / 1000) && open.size < mostOpen) {
        const running = lifecycle(++begun).catch((error) => errors.push(error))
        open.add(running)
        void running.then(() => open.delete(running))
      }
      await Bun.sleep(startedAt + second * 1000 + tick - performance.now())
    }
    samples.push(memoryMiB(site.pid(), "VmRSS"))
    if (second % 60 === 59)
      console.log(`minute ${(second + 1) / 60}: ${samples[second].toFixed(0)} MiB, ${begun} tasks`)
  }
  await Promise.race([Promise.all(open), Bun.sleep(60_000)])
  if (errors.length > 0) throw errors[0]
  if (open.size > 0) throw new Error(`${open.size} lifecycles never ended`)

  const { quartersMiB, growthMiB, isFlat } = judgeGrowth(samples)
  console.table(counts)
  console.log(`Resident memory, median of each quarter: ${quartersMiB.map(Math.round).join(", ")} MiB`)
  console.log(`Peak: ${memoryMiB(site.pid(), "VmHWM").toFixed(0)} MiB`)
  console.log(`From the second quarter to the last: ${growthMiB.toFixed(1)} MiB, of ${allowedGrowthMiB} allowed`)
  if (begun < 0.9 * rate * minutes * 60) throw new Error(`The machine kept up with only ${begun} lifecycles`)
  if (!isFlat) throw new Error("Memory keeps growing")
  console.log("Memory is flat")
}

const positive = (name: string, description: string, usual: number) =>
  Flag.Finite(name).pipe(
    Flag.withDescription(`${description}: ${usual} unless set`),
    Flag.withSchema(Schema.Finite.check(Schema.isGreaterThan(0))),
    Flag.withDefault(usual),
  )

runCommand(
  {
    name: "soak",
    description: "Runs nl-task on SQLite under steady use, and fails if its memory keeps growing. Needs Linux.",
    flags: { minutes: positive("minutes", "How long", 20), rate: positive("rate", "Lifecycles a second", 150) },
  },
  ({ minutes, rate }) =>
    Effect.tryPromise({ try: () => soak(minutes, rate), catch: (error) => ({ message: String(error) }) }),
)
