import { readFileSync, writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import { Console, Effect, Record } from "effect"
import { installPeers, peersFolder } from "../contenders/workers.ts"
import { describeMachine } from "./machine.ts"
import { markdownOf, markdownTable } from "./markdown.ts"
import { type Outcome, type Table, together } from "./outcome.ts"

interface ResultsFile {
  readonly machine: Record<string, string>
  /** By scenario. */
  readonly outcomes: Record<string, Outcome>
}

export const saveResults = (file: string, outcomes: ResultsFile["outcomes"], method: Record<string, string>) =>
  writeFileSync(file, JSON.stringify({ machine: { ...describeMachine(), ...method }, outcomes }, null, 2))

/** Where the files differ, each of their values is shown. */
const machineTable = (files: ReadonlyArray<ResultsFile>): Table => ({
  title: "Machine and versions",
  rows: Record.keys(files[0]?.machine ?? {}).map((name) => ({
    name,
    value: [...new Set(files.map(({ machine }) => machine[name]))].join("; "),
  })),
})

const drawChart = Effect.fnUntraced(function* (table: Table | undefined, file: string) {
  if (!table) return yield* Effect.fail(new Error("The chart is of the peers scenario, which none of the files holds"))
  yield* installPeers
  const rows = new Response(JSON.stringify(table.rows))
  const svg = yield* Effect.promise(() => Bun.$`${process.execPath} ${join(peersFolder, "chart.js")} < ${rows}`.text())
  writeFileSync(file, svg)
  yield* Console.log(`![Lifecycles per second of nl-task and its peers](${basename(file)})\n`)
})

/** Prints saved results as Markdown. A scenario that is in several files is taken from the last. */
export const report = Effect.fnUntraced(function* (paths: ReadonlyArray<string>, chartFile: string | undefined) {
  const files = paths.map((path): ResultsFile => JSON.parse(readFileSync(path, "utf8")))
  const outcomes: ResultsFile["outcomes"] = Object.assign({}, ...files.map((file) => file.outcomes))
  if (chartFile) yield* drawChart(outcomes.peers?.tables[0], chartFile)
  yield* Console.log(`${markdownOf(together(Object.values(outcomes)))}\n${markdownTable(machineTable(files))}`)
})
