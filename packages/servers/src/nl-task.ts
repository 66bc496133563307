import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { Effect, type Scope } from "effect"
import type { StartFailed } from "./errors.ts"
import { temporaryFolder } from "./folders.ts"
import { freePort } from "./ports.ts"
import { type Program, type ProgramOptions, startProgram } from "./program.ts"

/** What stands under `nl.task` in the configuration file. */
export type SettingsTree = Readonly<Record<string, unknown>>

export interface NlTaskProcess extends Program {
  /** "host:port". */
  readonly grpc: string
  /** "host:port". */
  readonly http: string
  /** Holds the configuration and, unless the settings name another, the database. */
  readonly folder: string
  readonly configFile: string
  /** Replaces the settings, from the next start on. */
  readonly configure: (settings: SettingsTree) => void
}

/** Runs nl-task. Unless the settings say otherwise it has a new SQLite file and free ports, and keeps both at a restart. */
export const startNlTask = Effect.fnUntraced(function* (
  settings: SettingsTree,
  options: Pick<ProgramOptions, "env" | "onLine"> = {},
): Effect.fn.Return<NlTaskProcess, StartFailed, Scope.Scope> {
  const folder = yield* temporaryFolder("service")
  const configFile = join(folder, "nl-task.yaml")
  const ports = { grpc: yield* freePort, http: yield* freePort }
  const configure = (tree: SettingsTree) => {
    const listener = (kind: keyof typeof ports) => Object.assign({ listen: `127.0.0.1:${ports[kind]}` }, tree[kind])
    const task = { database: "sqlite:tasks.db", ...tree, grpc: listener("grpc"), http: listener("http") }
    // JSON is YAML.
    writeFileSync(configFile, JSON.stringify({ nl: { task } }, null, 2))
  }
  configure(settings)
  const program = yield* startProgram({
    ...options,
    main: "services/task/src/main.ts",
    args: ["serve", "--config", configFile],
  })
  const { grpc, http } = program.ready()
  return { ...program, grpc: String(grpc), http: String(http), folder, configFile, configure }
})
