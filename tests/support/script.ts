/** Holds whoever calls `wait` until `open` is called. `reached` resolves when the first one waits. */
export const gate = <A = void>() => {
  const opened = Promise.withResolvers<A>()
  const reached = Promise.withResolvers<void>()
  return {
    reached: reached.promise,
    open: opened.resolve,
    wait: () => {
      reached.resolve()
      return opened.promise
    },
  }
}

/** Gives a reply, or nothing for the usual one. It may take its time. */
export type Step<Request, Reply> = Reply | ((request: Request) => Reply | void | Promise<Reply | void>)

/** What a fake answers to one kind of call, and the requests that it has had. */
export class Script<Request, Reply> {
  readonly requests: Array<Request> = []
  #queue: Array<Step<Request, Reply>> = []
  #standing: Step<Request, Reply> | undefined

  /** Answers the next calls, one step each. */
  next(...steps: Array<Step<Request, Reply>>) {
    this.#queue.push(...steps)
  }

  /** Answers every call for which no step is queued. With no argument, goes back to the usual reply. */
  always(step?: Step<Request, Reply>) {
    this.#standing = step
  }

  /** Holds the next call: `await held.reached`, then `held.open()` or `held.open(reply)`. */
  hold() {
    const held = gate<Reply | void>()
    this.next(held.wait)
    return held
  }

  /** Answers no call, until `always` is called again. */
  hang() {
    this.always(() => new Promise<never>(() => {}))
  }

  async answer(request: Request): Promise<Reply | void> {
    this.requests.push(request)
    const step = this.#queue.length > 0 ? this.#queue.shift() : this.#standing
    return step instanceof Function ? step(request) : step
  }
}
