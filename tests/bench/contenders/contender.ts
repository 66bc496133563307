import type { Effect, Scope } from "effect"
import type { Ledger } from "../driver/ledger.ts"
import type { TaskRequest } from "../driver/requests.ts"

/** A contender that serves. Once both `create` and `finish` have answered, the task's final state is on disk. */
export interface Running {
  readonly create: (request: TaskRequest) => Promise<unknown>
  /** Reports the end of the move that was dispatched under this id. */
  readonly finish: (id: string) => Promise<unknown>
  /** How many of the driver's tasks its own store shows as final. */
  readonly finalCount: () => Promise<number>
  /** It answers before the final state, so the clock runs on until `finalCount` has caught up. */
  readonly isFinalLater?: boolean
  /** Other work, repeated for as long as lifecycles are started. */
  readonly meanwhile?: () => Promise<unknown>
  readonly pids: { readonly service: ReadonlyArray<number>; readonly database: ReadonlyArray<number> }
}

export interface Contender {
  readonly name: string
  /** Starts it, with stubs that report to the ledger. */
  readonly start: (ledger: Ledger) => Effect.Effect<Running, { readonly message: string }, Scope.Scope>
}
