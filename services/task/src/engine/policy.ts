import type { Settings } from "../config/settings.ts"
import type { Driver } from "../dispatch/dispatcher.ts"
import { pointResource, systemResource } from "../lifecycle/claims.ts"
import type { Rules, Timing } from "../lifecycle/rules.ts"
import type { Spec } from "../lifecycle/task.ts"
import { perSecond } from "../per-second.ts"

/** The configuration, as the rules read it. */
export interface Policy {
  readonly rulesFor: (spec: Pick<Spec, "ownerService" | "externalSystem">) => Rules
  readonly timing: Timing
  readonly hasCaps: boolean
  readonly capOf: (resource: string) => number
  /** The date in the site's zone, as in a task number. */
  readonly dayOf: (now: number) => string
}

/** A lease outlasts its call by the time that the commits before and after it may take. */
const leaseMarginMs = 3000

/**
 * For a peer that this replica does not know: one that was removed, or added by a rolling restart that has not come
 * here yet. Assuming that it can be called keeps its tasks in their queues, where a replica that knows it finds them.
 */
const unknownPeer = { timeout: 5000, "ask-after": 1000 }
const unknownAbilities = {
  canAsk: true,
  canRedirect: false,
  remembersOrders: false,
  cancelIsFinal: false,
  needsRelease: true,
}

const timingOf = ({ timing, "attention-after": after }: Settings["Service"]): Timing => ({
  firstBackOffMs: timing["back-off"],
  maxBackOffMs: timing["max-back-off"],
  republishMs: timing.republish,
  handlerLimitMs: timing["handler-limit"],
  attentionAfterFailures: after.failures,
  overdueMs: {
    CREATED: after.created,
    READY: after.ready,
    ISSUING: after.issuing,
    ISSUED: after.issued,
    EXECUTING: after.executing,
    CANCEL_PENDING_EXTERNAL: after.cancel,
    FINISHED_CALLBACK_PENDING: after.callback,
    CANCEL_CALLBACK_PENDING: after.callback,
    ACTION: after.action,
  },
})

const capsOf = ({ points, "external-systems": systems }: Settings["Service"]) => {
  const ofPoints = Object.entries(points).map(([code, { cap }]) => [pointResource(code), cap] as const)
  const ofSystems = Object.entries(systems).map(([name, { cap }]) => [systemResource(name), cap ?? Infinity] as const)
  const exact = new Map([...ofPoints, ...ofSystems])
  // The longest prefix wins. Only a replica that knows a system knows its cap, so no other admits its tasks.
  const prefixes = [
    ...ofPoints.flatMap(([code, cap]) => (code.endsWith("*") ? { prefix: code.slice(0, -1), cap } : [])),
    { prefix: systemResource(""), cap: 0 },
  ].sort((a, b) => b.prefix.length - a.prefix.length)
  return {
    hasCaps: [...exact.values()].some((cap) => cap < Infinity),
    capOf: (resource: string) =>
      exact.get(resource) ?? prefixes.find(({ prefix }) => resource.startsWith(prefix))?.cap ?? Infinity,
  }
}

export const makePolicy = (
  settings: Settings["Service"],
  drivers: ReadonlyMap<string, Driver>,
  channels: ReadonlyMap<string, { readonly relay: unknown }>,
): Policy => {
  const timing = timingOf(settings)
  const dates = new Intl.DateTimeFormat("en-CA", { timeZone: settings["time-zone"], dateStyle: "short" })
  const rules = new Map<string, Map<string, Rules>>()

  const rulesOf = (ownerService: string, externalSystem: string): Rules => {
    const system = settings["external-systems"][externalSystem] ?? unknownPeer
    const owner = settings.owners[ownerService] ?? unknownPeer
    return {
      timing,
      system: {
        ...(drivers.get(externalSystem)?.abilities ?? unknownAbilities),
        askAfterMs: system["ask-after"],
        leaseMs: system.timeout + leaseMarginMs,
      },
      owner: {
        canRelay: !channels.has(ownerService) || channels.get(ownerService)?.relay !== undefined,
        leaseMs: owner.timeout + leaseMarginMs,
      },
    }
  }

  return {
    timing,
    ...capsOf(settings),
    dayOf: perSecond((now) => dates.format(now).replaceAll("-", "")),
    rulesFor: ({ ownerService, externalSystem }) =>
      rules
        .getOrInsertComputed(ownerService, () => new Map())
        .getOrInsertComputed(externalSystem, () => rulesOf(ownerService, externalSystem)),
  }
}
