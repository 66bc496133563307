import { isFinal, type Task } from "../lifecycle/task.ts"
import { WaitQueues } from "./wait-queues.ts"

const mostTasks = 4096
const mostPayloadLength = 4096

/**
 * What this writer has just written, which spares it reading that back a moment later. It counts only while the site's
 * revision is still the one that this writer left, that is, while no other replica has written.
 */
export class Recall {
  readonly tasks = new Map<number, Task>()
  readonly waitQueues = new WaitQueues()
  #revision = -1
  #isShared = false

  /** Whether a task will probably still be known once the lock is granted. */
  expects(id: number): boolean {
    return !this.#isShared && this.tasks.has(id)
  }

  /** Call under the lock, before anything is taken from here. */
  check(revision: number): void {
    this.#isShared = revision !== this.#revision
    if (!this.#isShared) return
    this.tasks.clear()
    this.waitQueues.forget()
  }

  /** Call only after a commit that is known to have happened. */
  remember(revision: number, written: Iterable<{ readonly task: Task }>): void {
    this.#revision = revision
    if (this.tasks.size > mostTasks) this.tasks.clear()
    for (const { task } of written) {
      const { id, requestPayload, dispatchPayload } = task.spec
      const length = requestPayload.length + dispatchPayload.length + task.resultPayload.length
      if (isFinal(task.status) || length > mostPayloadLength) this.tasks.delete(id)
      else this.tasks.set(id, task)
      if (task.blockedBy.length > 0) this.waitQueues.add(task.blockedBy)
    }
  }
}
