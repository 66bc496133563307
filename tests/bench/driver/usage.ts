// What processes use, read from Linux's /proc. Elsewhere each figure is NaN, and is shown as missing.
import { readFileSync } from "node:fs"
import { Number as Num, Result } from "effect"

const tickUs = 10_000

/** Empty if the process has ended meanwhile. */
const read = (path: string) =>
  Result.getOrElse(
    Result.try(() => readFileSync(`/proc/${path}`, "utf8")),
    () => "",
  )

const familyOf = (pid: number): Array<number> => [
  pid,
  ...(read(`${pid}/task/${pid}/children`).match(/\d+/g) ?? []).map(Number).flatMap(familyOf),
]

const sumOver = (pids: ReadonlyArray<number>, measure: (pid: number) => number) =>
  process.platform === "linux" ? Num.sumAll(pids.flatMap(familyOf).map(measure)) : NaN

/** User and system time of these processes and their children, ended ones included. */
export const cpuUs = (pids: ReadonlyArray<number>) =>
  sumOver(pids, (pid) => {
    const fieldsAfterName = read(`${pid}/stat`).split(") ").at(-1)?.split(" ") ?? []
    return Num.sumAll(fieldsAfterName.slice(11, 15).map(Number)) * tickUs
  })

export const ownCpuUs = () => {
  const { user, system } = process.cpuUsage()
  return user + system
}

/** Proportional set size, which counts the pages that PostgreSQL's processes share once. */
export const memoryMiB = (pids: ReadonlyArray<number>) =>
  sumOver(pids, (pid) => Number(/^Pss:\s+(\d+)/m.exec(read(`${pid}/smaps_rollup`))?.[1] ?? 0) / 1024)
