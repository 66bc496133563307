import { Effect, Schedule, type Scope, Semaphore } from "effect"
import { type Child, type ChildOptions, failureOf, killChild, spawnChild } from "./child.ts"
import type { StartFailed } from "./errors.ts"

/** A process that can be stopped in each way that real ones are, and started again on the same port and data. */
export interface Controls {
  /** Starts it, unless it runs, and waits until it is ready. */
  readonly start: Effect.Effect<void, StartFailed>
  /** Asks it to shut down, and gives its exit code. */
  readonly stop: Effect.Effect<number>
  /** SIGKILL. */
  readonly kill: Effect.Effect<number>
  /** SIGKILL, then `start`. */
  readonly restart: Effect.Effect<void, StartFailed>
  /** SIGSTOP: connections stay open, and nothing answers. */
  readonly freeze: Effect.Effect<void>
  readonly thaw: Effect.Effect<void>
  /** Waits for the present process to end, and gives its exit code. */
  readonly exited: Effect.Effect<number>
  readonly pid: () => number
  readonly isRunning: () => boolean
  /** The last lines of output of the present process. */
  readonly logs: () => string
}

export interface Server extends Controls {
  readonly url: string
}

export interface ServerOptions extends ChildOptions {
  /** Asked until it is true. */
  readonly isReady: Effect.Effect<boolean>
  /** Runs before each start. */
  readonly reset?: (() => void) | undefined
  /** SIGTERM unless set. */
  readonly stopSignal?: NodeJS.Signals | undefined
  /** How it ends with the scope: "kill" unless set, since its data goes too. */
  readonly end?: "stop" | "kill" | undefined
}

const startLimitMs = 180_000
const stopLimitMs = 30_000

/** Starts a process, waits until it is ready, and ends it when the scope closes. */
export const supervise = Effect.fnUntraced(function* (
  options: ServerOptions,
): Effect.fn.Return<Controls, StartFailed, Scope.Scope> {
  const spawn = () => {
    options.reset?.()
    return spawnChild(options)
  }
  let child: Child
  const kill = Effect.suspend(() => killChild(child))
  const thaw = Effect.sync(() => child.signalFamily("SIGCONT"))
  const exited = Effect.suspend(() => child.exited)
  const stop = thaw.pipe(
    Effect.andThen(Effect.sync(() => child.signal(options.stopSignal ?? "SIGTERM"))),
    Effect.andThen(exited),
    Effect.timeoutOrElse({ duration: stopLimitMs, orElse: () => kill }),
  )
  const ready = Effect.raceFirst(
    Effect.repeat(options.isReady, { until: (isReady) => isReady, schedule: Schedule.spaced(25) }),
    Effect.flatMap(exited, (code) => failureOf(options.name, child, `ended with code ${code} before it was ready`)),
  ).pipe(
    Effect.timeoutOrElse({
      duration: startLimitMs,
      orElse: () => failureOf(options.name, child, `was not ready after ${startLimitMs / 1000} s`),
    }),
    Effect.asVoid,
  )
  const oneAtATime = yield* Semaphore.make(1)
  const start = oneAtATime.withPermit(
    Effect.suspend(() => {
      if (child.isRunning()) return Effect.void
      child = spawn()
      return ready
    }),
  )

  yield* Effect.acquireRelease(
    Effect.sync(() => (child = spawn())),
    () => (options.end === "stop" ? stop : kill),
  )
  yield* ready
  return {
    start,
    stop,
    kill,
    restart: Effect.andThen(kill, start),
    freeze: Effect.sync(() => child.signalFamily("SIGSTOP")),
    thaw,
    exited,
    pid: () => child.pid,
    isRunning: () => child.isRunning(),
    logs: () => child.tail(),
  }
})

/** Starts a process that is ready once it has printed a line that `isReadyLine` accepts. */
export const superviseUntilLine = (
  options: Omit<ServerOptions, "isReady" | "reset">,
  isReadyLine: (line: string) => boolean,
): Effect.Effect<Controls, StartFailed, Scope.Scope> =>
  Effect.suspend(() => {
    let isReady = false
    return supervise({
      ...options,
      reset: () => (isReady = false),
      isReady: Effect.sync(() => isReady),
      onLine: (line) => {
        isReady ||= isReadyLine(line)
        options.onLine?.(line)
      },
    })
  })

/** The URL in an environment variable, if it is set. Otherwise starts a server, and gives its URL. */
export const givenOr = <E, R>(
  variable: string,
  start: Effect.Effect<{ readonly url: string }, E, R>,
): Effect.Effect<string, E, R> =>
  Effect.suspend(() => {
    const given = process.env[variable]
    return given ? Effect.succeed(given) : Effect.map(start, ({ url }) => url)
  })
