export class NotSettledOnce extends Error {}

interface Entry {
  dispatches: number
  callbacks: number
  /** Gives the id under which the contender wants feedback. */
  dispatched?: ((id: string) => void) | undefined
  calledBack?: ((atMs: number) => void) | undefined
}

/** What the stubs have heard of each task, by its business id. */
export class Ledger {
  readonly #entries = new Map<string, Entry>()
  readonly #strangers: Array<string> = []

  get size() {
    return this.#entries.size
  }

  /** Called before the task is created. */
  expect(bizId: string) {
    const entry: Entry = { dispatches: 0, callbacks: 0, dispatched: undefined, calledBack: undefined }
    this.#entries.set(bizId, entry)
    return {
      dispatched: new Promise<string>((resolve) => (entry.dispatched = resolve)),
      calledBack: new Promise<number>((resolve) => (entry.calledBack = resolve)),
    }
  }

  dispatch(bizId: string, id: string) {
    const entry = this.#entries.get(bizId)
    if (!entry) return void this.#strangers.push(bizId)
    entry.dispatches++
    // The fleet answers a dispatch before it reports on it.
    if (entry.dispatched) setImmediate(entry.dispatched, id)
    entry.dispatched = undefined
  }

  callback(bizId: string) {
    const entry = this.#entries.get(bizId)
    if (!entry) return void this.#strangers.push(bizId)
    entry.callbacks++
    entry.calledBack?.(performance.now())
    entry.calledBack = undefined
  }

  /** Throws unless each task had one dispatch and one callback, and the contender holds just as many as final. */
  check(finalCount: number) {
    const faults = [
      ...this.#entries
        .entries()
        .filter(([, { dispatches, callbacks }]) => dispatches !== 1 || callbacks !== 1)
        .map(([bizId, { dispatches, callbacks }]) => `${bizId}: dispatches ${dispatches}, callbacks ${callbacks}`),
      ...this.#strangers.map((bizId) => `${bizId} was not expected`),
    ]
    if (finalCount !== this.size) faults.unshift(`${finalCount} of ${this.size} are final`)
    if (faults.length > 0) throw new NotSettledOnce(`Not every task settled once: ${faults.slice(0, 5).join("; ")}`)
  }
}
