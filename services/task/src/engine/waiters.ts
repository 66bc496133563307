import { Deferred, Effect } from "effect"
import type { Task } from "../lifecycle/task.ts"

interface Waiter {
  task: Task
  readonly until: (task: Task) => boolean
  readonly since: number
  readonly done: Deferred.Deferred<Task>
}

/** Callers who wait for what their command set off. They share the sweeper's clock, and so need no timer each. */
export class Waiters {
  readonly #byTask = new Map<number, Array<Waiter>>()

  /** Registers at once, so that no commit slips in between. Gives the task once `until` holds, or time is up. */
  add(task: Task, until: Waiter["until"], now: number): Effect.Effect<Task> {
    if (until(task)) return Effect.succeed(task)
    const done = Deferred.makeUnsafe<Task>()
    this.#byTask.getOrInsertComputed(task.spec.id, () => []).push({ task, until, since: now, done })
    return Deferred.await(done)
  }

  #release(id: number, isDone: (waiter: Waiter) => boolean) {
    const waiters = this.#byTask.get(id)
    if (!waiters) return
    const done = waiters.filter(isDone)
    if (done.length === waiters.length) this.#byTask.delete(id)
    else
      this.#byTask.set(
        id,
        waiters.filter((waiter) => !done.includes(waiter)),
      )
    for (const waiter of done) Deferred.doneUnsafe(waiter.done, Effect.succeed(waiter.task))
  }

  /** `read` is set for a task that was read without the lock, and so may be older than the waiter's. */
  changed(task: Task, { read = false } = {}): void {
    this.#release(task.spec.id, (waiter) => {
      const isNewer = task.updatedAt > waiter.task.updatedAt || task.eventCount > waiter.task.eventCount
      if (!read || isNewer) waiter.task = task
      return waiter.until(waiter.task)
    })
  }

  /** The tasks waited for since before a time. Another replica may have changed them. */
  waitingSince(time: number): ReadonlyArray<number> {
    return [...this.#byTask].flatMap(([id, waiters]) => (waiters.some(({ since }) => since < time) ? [id] : []))
  }

  giveUpOn(time: number): void {
    for (const id of this.waitingSince(time)) this.#release(id, ({ since }) => since < time)
  }
}
