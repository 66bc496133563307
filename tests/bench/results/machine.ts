import { availableParallelism, cpus, release, tmpdir, totalmem, type } from "node:os"
import { repositoryRoot } from "@nl-task/servers"
import { Result } from "effect"

export const lastLineOf = (...command: Array<string>) =>
  Result.try(() => Bun.spawnSync(command, { cwd: repositoryRoot }).stdout.toString().trim().split("\n").at(-1)).pipe(
    Result.getOrUndefined,
  ) || "unknown"

/** Where and on what the figures were measured. */
export const describeMachine = (): Record<string, string> => ({
  date: new Date().toISOString().slice(0, 10),
  CPU: `${availableParallelism()} cores, ${cpus()[0]?.model}`,
  memory: `${Math.round(totalmem() / 2 ** 30)} GiB`,
  system: `${type()} ${release()}`,
  "file system": lastLineOf("df", "--output=fstype", tmpdir()),
  "nl-task": lastLineOf("git", "describe", "--always", "--dirty"),
  Bun: Bun.version,
  PostgreSQL: lastLineOf("pg_config", "--version").replace("PostgreSQL ", ""),
})
