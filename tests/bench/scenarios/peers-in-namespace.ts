// Takes the options as JSON, and the file to which the outcome goes.
import { writeFileSync } from "node:fs"
import { BunRuntime } from "@effect/platform-bun"
import { Effect } from "effect"
import { comparePeers } from "./peers.ts"

const [options = "", file = ""] = process.argv.slice(2)

comparePeers(JSON.parse(options)).pipe(
  Effect.map((outcome) => writeFileSync(file, JSON.stringify(outcome))),
  BunRuntime.runMain,
)
