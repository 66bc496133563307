import { isFinal, type Task } from "../lifecycle/task.ts"

const mostTasks = 4096
const mostPayloadLength = 4096

/**
 * The tasks that this writer has just written, which spares it reading them back a moment later. They count only
 * while the site's revision is still the one that this writer left, that is, while no other replica has written.
 */
export class RecentTasks {
  readonly #tasks = new Map<number, Task>()
  #revision = -1

  at(revision: number): ReadonlyMap<number, Task> {
    if (revision !== this.#revision) this.#tasks.clear()
    return this.#tasks
  }

  /** Call only after a commit that is known to have happened. */
  remember(revision: number, written: Iterable<Task>): void {
    this.#revision = revision
    if (this.#tasks.size > mostTasks) this.#tasks.clear()
    for (const task of written) {
      const { id, requestPayload, dispatchPayload } = task.spec
      const length = requestPayload.length + dispatchPayload.length + task.resultPayload.length
      if (isFinal(task.status) || length > mostPayloadLength) this.#tasks.delete(id)
      else this.#tasks.set(id, task)
    }
  }
}
