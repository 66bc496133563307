import { readFileSync } from "node:fs"

/** From Linux's /proc: what a process holds now ("VmRSS"), or the most that it ever held ("VmHWM"). */
export const memoryMiB = (pid: number, field: "VmRSS" | "VmHWM") =>
  Number(new RegExp(`^${field}:\\s+(\\d+) kB`, "m").exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024

const median = (values: ReadonlyArray<number>) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN

/** Over 10 minutes at 150 lifecycles a second, a leak of 200 bytes in each is past this. */
export const allowedGrowthMiB = 16

/**
 * Compares the last quarter of a run with the second; the first is for caches to fill.
 * Medians, since the collector makes single samples swing.
 */
export const judgeGrowth = (samplesMiB: ReadonlyArray<number>) => {
  const quarter = samplesMiB.length / 4
  const quartersMiB = [0, 1, 2, 3].map((index) => median(samplesMiB.slice(index * quarter, (index + 1) * quarter)))
  const growthMiB = quartersMiB[3] - quartersMiB[1]
  return { quartersMiB, growthMiB, isFlat: growthMiB <= allowedGrowthMiB }
}
