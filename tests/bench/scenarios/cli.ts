import assert from "node:assert"
import { statSync } from "node:fs"
import { join } from "node:path"
import { repositoryRoot, runToEnd } from "@nl-task/servers"
import { Duration, Effect } from "effect"
import { launch, storeNames } from "../contenders/nl-task.ts"
import { Ledger } from "../driver/ledger.ts"
import { median, quantile } from "../driver/statistics.ts"
import { largeDatabase } from "../large/cache.ts"
import { owners, settings, systems } from "../large/site.ts"
import { onEachStore, type Scenario } from "./scenario.ts"

const main = join(repositoryRoot, "services/task/src/main.ts")
const startsPerRound = 3

/** From the start of the process to its end. */
const commandMs = (...args: Array<string>) =>
  runToEnd({ name: `nl-task ${args[0]}`, command: [process.execPath, main, ...args] }).pipe(
    Effect.timed,
    Effect.map(([duration]) => Duration.toMillis(duration)),
  )

export const cli: Scenario = {
  about: "how long a command takes, from its start to its end",
  run: Effect.fnUntraced(function* (options) {
    const { service } = yield* launch(new Ledger(), options)
    const commands = {
      "--help": ["--help"],
      list: ["list", "--address", service.grpc],
      "list --config": ["list", "--config", service.configFile],
    }
    const rows = []
    for (const [command, args] of Object.entries(commands)) {
      const timesMs = yield* Effect.replicateEffect(commandMs(...args), options.rounds * startsPerRound)
      rows.push({ command, "median ms": median(timesMs), "slowest ms": quantile(timesMs, 1) })
    }
    return { tables: [{ title: "The command line", rows }] }
  }),
}

export const exportTasks: Scenario = {
  about: "closed tasks written to a file per second, with their history",
  run: onEachStore(
    Effect.fnUntraced(function* (options, store) {
      const closed = options.exported
      const database = yield* largeDatabase(store, { closed, waiting: 0 })
      const { service } = yield* launch(new Ledger(), options, { store: database, owners, systems, settings })
      const file = join(service.folder, "tasks.jsonl")
      const ms = yield* commandMs("export", "--config", service.configFile, "--to", file)
      const lines = Number.parseInt(yield* runToEnd({ name: "wc", command: ["wc", "-l", file] }))
      assert.equal(lines, closed, "Not every task was exported once")
      const row = { tasks: closed, "tasks per s": (closed * 1000) / ms, "file MiB": statSync(file).size / 2 ** 20 }
      return { tables: [{ title: `Export, ${storeNames[store]}`, rows: [row] }] }
    }),
  ),
}
