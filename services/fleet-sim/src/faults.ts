import { hash } from "node:crypto"
import { Schema } from "effect"
import { type Move, phases } from "./order.ts"

const callKinds = ["dispatch", "ask", "cancel", "redirect", "release"] as const
export type CallKind = (typeof callKinds)[number]

const callFaults = ["busy", "rejected", "lost-request", "lost-reply", "slow-request", "slow-reply"] as const
const reportFaults = ["lost-report", "repeated-report"] as const
const orderFaults = ["fail", "cancel-unasked"] as const

const Natural = Schema.Int.check(Schema.isGreaterThanOrEqualTo(0))

/** README.md says what each kind does. Without `times` or `rate`, a fault strikes every time. */
export const Fault = Schema.Struct({
  kind: Schema.Literals([...callFaults, "ignored-cancel", ...reportFaults, ...orderFaults]),
  call: Schema.optionalKey(Schema.Literals(callKinds)),
  phase: Schema.optionalKey(Schema.Literals(phases)),
  order: Schema.optionalKey(Schema.String),
  carrier: Schema.optionalKey(Schema.String),
  times: Schema.optionalKey(Natural),
  rate: Schema.optionalKey(Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 1 }))),
  delayMs: Schema.optionalKey(Natural),
})
export type Fault = typeof Fault.Type

/** The moment at which a fault can strike: a call, an accepted cancel, a report, or the step that would end a phase. */
type Occasion = CallKind | "withdrawal" | "report" | (typeof phases)[number]

const occasionOf = ({ kind, call = "dispatch", phase = "queued" }: Fault): Occasion => {
  if (reportFaults.some((other) => other === kind)) return "report"
  if (kind === "ignored-cancel") return "withdrawal"
  return orderFaults.some((other) => other === kind) ? phase : call
}

/** The faults that are switched on in one system. */
export class Faults {
  /** How often each kind has struck. */
  readonly struck: Partial<Record<Fault["kind"], number>> = {}
  private armed: Array<{ readonly fault: Fault; readonly occasion: Occasion; left: number }> = []
  private draws = 0
  private readonly seed: string

  constructor(seed: string) {
    this.seed = seed
  }

  add(fault: Fault): void {
    this.armed.push({ fault, occasion: occasionOf(fault), left: fault.times ?? Infinity })
  }

  clear(): void {
    this.armed = []
  }

  /** The first fault that strikes now, if any. */
  draw(occasion: Occasion, { name, carrier }: Pick<Move, "name" | "carrier">): Fault | undefined {
    for (const entry of this.armed) {
      const { fault } = entry
      if (entry.occasion !== occasion || entry.left === 0) continue
      if ((fault.order ?? name) !== name || (fault.carrier ?? carrier) !== carrier) continue
      if (fault.rate !== undefined && this.random() >= fault.rate) continue
      entry.left--
      this.struck[fault.kind] = (this.struck[fault.kind] ?? 0) + 1
      return fault
    }
    return undefined
  }

  private random() {
    return hash("md5", `${this.seed}:${this.draws++}`, "buffer").readUInt32BE() / 2 ** 32
  }
}
