import { Effect } from "effect"
import type { Lookups } from "../store/lookups.ts"
import { resourcesOf, waitQueueOf } from "../store/queues.ts"

/** The queues of blocked tasks, by each resource that they wait for. Some may have run empty. */
export class WaitQueues {
  #byResource: Map<string, Set<string>> | undefined

  /** Reads them anew. */
  all(lookups: Lookups) {
    return Effect.map(lookups.waitQueues, (queues): ReadonlyArray<string> => {
      this.#byResource = new Map()
      for (const queue of queues) this.add(resourcesOf(queue))
      return queues
    })
  }

  waitingFor(resources: ReadonlySet<string>, lookups: Lookups) {
    return Effect.map(this.#byResource ? Effect.void : Effect.asVoid(this.all(lookups)), (): ReadonlyArray<string> => [
      ...new Set([...resources].flatMap((resource) => [...(this.#byResource?.get(resource) ?? [])])),
    ])
  }

  add(resources: ReadonlyArray<string>): void {
    for (const resource of resources)
      this.#byResource?.getOrInsertComputed(resource, () => new Set()).add(waitQueueOf(resources))
  }

  /** For a queue that the database has shown to be empty. */
  drop(queue: string): void {
    for (const resource of resourcesOf(queue)) {
      const queues = this.#byResource?.get(resource)
      if (queues?.delete(queue) && queues.size === 0) this.#byResource?.delete(resource)
    }
  }

  forget(): void {
    this.#byResource = undefined
  }
}
