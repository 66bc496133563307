import type { Failure } from "../lifecycle/command.ts"
import type { Timing } from "../lifecycle/rules.ts"

/** One or two may be the fault of their own orders. */
const tripsAfter = 3

/**
 * A dispatch without a clear answer may end with a person, who must attest that no vehicle has it. A host that is off,
 * or a proxy that answers 502, would do that to a whole wave. So after a few such dispatches in a row, the other tasks
 * stay READY, and one is risked now and then, until one gets a clear answer.
 */
export class DispatchGuard {
  readonly #timing: Timing
  #unclear = 0
  #probes = 0
  #probeAt = 0
  #othersFail = false

  constructor(timing: Timing) {
    this.#timing = timing
  }

  get isTripped(): boolean {
    return this.#unclear >= tripsAfter
  }

  /** How many dispatches may start now. */
  allowance(now: number): number {
    return !this.isTripped ? Infinity : now >= this.#probeAt ? 1 : 0
  }

  /** `leaseUntil` keeps a second probe back while this one is in flight. */
  dispatchLeased(leaseUntil: number): void {
    if (!this.isTripped) return
    this.#probes++
    this.#probeAt = leaseUntil
  }

  dispatchEnded(now: number, failure: Failure | undefined): void {
    if (!failure) {
      this.#unclear = this.#probes = 0
      this.#othersFail = false
    } else if (failure.kind !== "unsent") this.#unclear++
    // While the questions about earlier orders fail too, they show the recovery at no risk.
    const { firstBackOffMs, maxBackOffMs } = this.#timing
    this.#probeAt =
      now + (this.#othersFail ? maxBackOffMs * 10 : Math.min(firstBackOffMs * 2 ** this.#probes, maxBackOffMs))
  }

  otherCallEnded(now: number, failure: Failure | undefined): void {
    const fails = failure !== undefined
    if (this.#othersFail && !fails) this.#probeAt = now
    if (!this.#othersFail && fails) this.#probeAt = Math.max(this.#probeAt, now + this.#timing.maxBackOffMs * 10)
    this.#othersFail = fails
  }
}
