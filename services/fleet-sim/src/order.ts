/** What the vehicle does until the next step. At "leaving" and "entering" it waits for permission instead. */
export const phases = ["queued", "to-pick", "picking", "leaving", "carrying", "entering", "unloading"] as const
export type Phase = (typeof phases)[number]

export interface Move {
  readonly name: string
  readonly carrier: string
  readonly from: string
  readonly to: string
}

export interface Order extends Move {
  readonly system: string
  to: string
  /** Stays as it was when the order stopped. */
  phase: Phase
  /** Only a failed order can become live again. */
  state: "live" | "failed" | "finished" | "cancelled" | "forgotten"
  /** A cancel was accepted. The vehicle stops at its next step. */
  withdrawn: boolean
  /** "" until one is assigned. */
  vehicle: string
  picked: boolean
  /** "" until the load is put down. */
  putDownAt: string
  /** How often it was sent under this name. It runs once all the same. */
  dispatches: number
  /** Epoch milliseconds before which no vehicle is assigned. */
  notBefore: number
}

/** What a system may tell nl-task of. */
export type News = "started" | "picked" | "leaving" | "entering" | "finished" | "cancelled" | "failed" | "resumed"
