export interface Patience {
  /** 30 s unless set. */
  readonly timeoutMs?: number
  readonly intervalMs?: number
}

/** Repeats a check until it neither throws nor gives `false`, and gives its value. At the limit its last failure is thrown. */
export const eventually = async <A>(
  check: () => A | Promise<A>,
  { timeoutMs = 30_000, intervalMs = 20 }: Patience = {},
): Promise<A> => {
  const deadline = performance.now() + timeoutMs
  while (true) {
    try {
      const value = await check()
      if (value !== false) return value
      throw new Error(`Still not so after ${timeoutMs} ms: ${check.toString()}`)
    } catch (error) {
      if (performance.now() > deadline) throw error
    }
    await Bun.sleep(intervalMs)
  }
}

/** Waits for a value that is neither `undefined` nor `null`, as from `find`. */
export const found = <A>(find: () => A | Promise<A>, patience?: Patience): Promise<NonNullable<A>> =>
  eventually(async () => {
    const value = await find()
    if (value === undefined || value === null) throw new Error(`Nothing was found by ${find.toString()}`)
    return value
  }, patience)
