import { Effect, Exit, Logger, Scope } from "effect"
import type { OwnerOptions } from "./options.ts"
import { type Owner, serveOwner } from "./owner.ts"

export interface LogEntry {
  /** "INFO", "WARN" or "ERROR". */
  readonly level: string
  readonly message: unknown
  /** A handler's error, with its stack. */
  readonly cause: string | undefined
  readonly annotations: Readonly<Record<string, unknown>>
}

export interface RunningOwner extends Owner {
  /** Takes no more callbacks, waits for those in flight, and closes every connection but the database's. */
  readonly close: () => Promise<void>
}

/** `serveOwner` for a program that does not use Effect. It rejects with a StartError, and logs to `log` if given. */
export const startOwner = <Tables = never>(
  options: OwnerOptions<Tables> & { readonly log?: (entry: LogEntry) => void },
): Promise<RunningOwner> => {
  const scope = Scope.makeUnsafe()
  const closing = Scope.close(scope, Exit.void)
  const logger = options.log ? Logger.map(Logger.formatStructured, options.log) : Logger.defaultLogger
  let closed: Promise<void> | undefined
  return serveOwner(options).pipe(
    Scope.provide(scope),
    Effect.onError(() => closing),
    Effect.map((owner) => ({ ...owner, close: () => (closed ??= Effect.runPromise(closing)) })),
    Effect.provideService(Logger.CurrentLoggers, new Set([logger])),
    Effect.runPromise,
  )
}
