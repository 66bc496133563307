import { Clock, Context, Duration, Effect, Logger, Random, References, Scheduler } from "effect"

/** Time moves in steps of this size, so that things happen together and batches form. */
const stepMs = 50
const startMs = Date.UTC(2026, 6, 13)

/** A virtual clock and a seeded source of chance. All runs on one thread, in an order that only the seed decides. */
export class World {
  now = startMs
  readonly #due = new Map<number, Array<() => void>>()
  readonly #random: { nextDoubleUnsafe(): number }
  /** The clients, fleets, owners and the operator. */
  readonly outside = new Process(this)
  /** Faults happen only until this turns true. */
  isCalm = false

  constructor(seed: number) {
    this.#random = Effect.runSync(Random.withSeed(Effect.service(Random.Random), seed))
  }

  chance = (probability: number) => this.#random.nextDoubleUnsafe() < probability
  fault = (probability: number) => !this.isCalm && this.chance(probability)
  between = (low: number, high: number) => low + Math.floor(this.#random.nextDoubleUnsafe() * (high - low + 1))
  pick = <A>(items: ReadonlyArray<A>) => items[this.between(0, items.length - 1)]
  /** One way across the network: mostly quick, and now and then slower than any time-out. */
  latency = () => (this.fault(0.01) ? this.between(1000, 12_000) : this.between(0, 150))

  after(ms: number, run: () => void) {
    this.#due.getOrInsertComputed(this.now + Math.ceil(ms / stepMs) * stepMs, () => []).push(run)
  }

  /** Gives false if the condition still does not hold after that much time. */
  runUntil(isDone: () => boolean, limitMs: number) {
    for (const end = this.now + limitMs; this.now < end; this.now += stepMs) {
      for (const run of this.#due.get(this.now) ?? []) run()
      this.#due.delete(this.now)
      if (isDone()) return true
    }
    return false
  }
}

/** What runs together, and so crashes or freezes together. A crashed process finishes nothing. */
export class Process {
  isDead = false
  frozenUntil = 0
  readonly #world: World
  readonly fork: <A, E>(effect: Effect.Effect<A, E>) => void

  constructor(world: World) {
    this.#world = world
    const nanos = () => BigInt(world.now) * 1_000_000n
    const clock: Clock.Clock = {
      currentTimeMillisUnsafe: () => world.now,
      currentTimeMillis: Effect.sync(() => world.now),
      currentTimeNanosUnsafe: nanos,
      currentTimeNanos: Effect.sync(nanos),
      monotonicTimeNanosUnsafe: nanos,
      monotonicTimeNanos: Effect.sync(nanos),
      sleep: (duration) =>
        Effect.callback((resume) => void this.after(Duration.toMillis(duration), () => resume(Effect.void))),
    }
    const context = Context.make(Clock.Clock, clock).pipe(
      Context.add(Scheduler.Scheduler, new Scheduler.MixedScheduler("async", (run) => this.after(0, run))),
      Context.add(References.TracerEnabled, false),
      Context.add(References.MinimumLogLevel, "Error"),
      Context.add(Logger.CurrentLoggers, new Set()),
    )
    const run = Effect.runForkWith(context)
    // A defect in a script or in the service ends the run.
    this.fork = (effect) =>
      void run(
        Effect.catchCause(effect, (cause) =>
          Effect.sync(() => world.after(0, () => Effect.runSync(Effect.failCause(cause)))),
        ),
      )
  }

  /** Gives a function that cancels. */
  after(ms: number, run: () => void) {
    let pending: (() => void) | undefined = run
    const attempt = () => {
      if (this.isDead) return
      if (this.frozenUntil > this.#world.now) this.#world.after(this.frozenUntil - this.#world.now, attempt)
      else pending?.()
    }
    this.#world.after(ms, attempt)
    return () => void (pending = undefined)
  }
}
