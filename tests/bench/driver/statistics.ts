import { Record } from "effect"

/** By nearest rank. NaN if there are no values. */
export const quantile = (values: ReadonlyArray<number>, share: number) =>
  Float64Array.from(values).sort()[Math.max(0, Math.ceil(values.length * share) - 1)] ?? NaN

export const median = (values: ReadonlyArray<number>) => quantile(values, 0.5)

/** The median of each field. */
export const medians = <Sample extends Record<keyof Sample, number>>(samples: ReadonlyArray<Sample>) =>
  Record.map(samples[0] ?? {}, (_, key) => median(samples.map((sample) => sample[key as keyof Sample]))) as Sample

/** How long `work` takes. */
export const timeMs = async (work: () => Promise<unknown>) => {
  const startMs = performance.now()
  await work()
  return performance.now() - startMs
}
