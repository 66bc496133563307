import type { OpenStatus } from "./task.ts"

/** What an external system can do, and what it promises. */
export interface Abilities {
  readonly canAsk: boolean
  readonly canRedirect: boolean
  /** It knows every order name across its own restarts, and never runs one twice. */
  readonly remembersOrders: boolean
  /** An accepted cancel means stopped and not delivered. */
  readonly cancelIsFinal: boolean
  /** A vehicle that was told to wait does not ask again: it has to be released. */
  readonly needsRelease: boolean
}

export interface Timing {
  readonly firstBackOffMs: number
  readonly maxBackOffMs: number
  /** The first wait for a word from an owner after the broker stored its callback. */
  readonly republishMs: number
  /** How long an owner's handler may still be running after a callback was sent. */
  readonly handlerLimitMs: number
  readonly attentionAfterFailures: number
  readonly overdueMs: Readonly<Record<Exclude<OpenStatus, "FAILED"> | "ACTION", number>>
}

/** The part of the configuration that bears on one task. */
export interface Rules {
  readonly system: Abilities & { readonly askAfterMs: number; readonly leaseMs: number }
  /** `canRelay`: the owner has an address for picked, enter and leave. */
  readonly owner: { readonly canRelay: boolean; readonly leaseMs: number }
  readonly timing: Timing
}

/** All that a decision may know besides the task and the command. */
export interface Facts {
  readonly now: number
  readonly rules: Rules
  /** Whether the point that the command names can take one more move. */
  readonly hasRoom: (pointCode: string) => boolean
}
