import { Effect, Random } from "effect"
import type { Link } from "./link.ts"
import type { ChaosSite } from "./site.ts"

export interface Fault {
  readonly kind: string
  readonly holdMs: number
  /** Chooses the replica or the owner, and how a link heals. */
  readonly draw: number
}

/** What is disturbed, how, and how it is put right. */
type Disturbance = readonly [target: object, strike: () => unknown, mend: () => unknown]

const kill = (program): Disturbance => [program, program.kill, program.start]
const restart = (program): Disturbance => [program, program.stop, program.start]
const freeze = (program): Disturbance => [program, program.freeze, program.thaw]
const hang = (link: Link, draw: number): Disturbance => [link, link.hang, draw % 2 === 0 ? link.resume : link.forget]

const replica = (site: ChaosSite, draw: number) => site.replicas[draw % 3]
const owner = (site: ChaosSite, draw: number) => site.owners[draw % 2 === 0 ? "LMS" : "WMS"]

const kinds: Record<string, (site: ChaosSite, draw: number) => Disturbance> = {
  "replica killed": (site, draw) => kill(replica(site, draw)),
  "replica frozen": (site, draw) => freeze(replica(site, draw)),
  "replica restarted": (site, draw) => restart(replica(site, draw)),
  "owner killed": (site, draw) => kill(owner(site, draw)),
  "owner frozen": (site, draw) => freeze(owner(site, draw)),
  "database killed": (site) => kill(site.database),
  "database frozen": (site) => freeze(site.database),
  "database restarted": (site) => restart(site.database),
  "broker killed": (site) => kill(site.broker),
  "broker frozen": (site) => freeze(site.broker),
  "Redis killed": (site) => kill(site.redis),
  "Redis frozen": (site) => freeze(site.redis),
  "database link hung": (site, draw) => hang(replica(site, draw).links.database, draw),
  "owner link hung": (site, draw) => hang(replica(site, draw).links.WMS, draw),
  "fleet link hung": (site, draw) => hang(replica(site, draw).links[draw % 5 === 0 ? "MUTE" : "RCS"], draw),
}

export const faultKinds = Object.keys(kinds)

/** These are over sooner than a server's restart. */
const moreOften = faultKinds.filter((kind) => /^(replica|owner)|link/.test(kind))

/** Dealt from shuffled decks, of which the first has each kind once. Most faults are short. */
export const drawFaults = Effect.fnUntraced(function* (count: number, holdMs: number) {
  const dealt = yield* Random.shuffle(faultKinds)
  while (dealt.length < count)
    dealt.push(...(yield* Random.shuffle([...faultKinds, ...moreOften, ...moreOften, ...moreOften])))
  const faults: Array<Fault> = []
  for (const kind of dealt.slice(0, count)) {
    faults.push({
      kind,
      holdMs: holdMs * (0.05 + 0.95 * (yield* Random.next) ** 3),
      draw: yield* Random.nextIntBetween(0, 29),
    })
  }
  return faults
})

const mostAtOnce = 3

export const makeSaboteur = (
  site: ChaosSite,
  faults: ReadonlyArray<Fault>,
  signal: AbortSignal,
  onError: (error: unknown) => void,
) => {
  const active = new Map<object, Promise<unknown>>()
  const struck: Array<string> = []
  const pending = faults.map((fault) => ({ ...fault, disturbance: kinds[fault.kind](site, fault.draw) }))
  const nextFree = () =>
    active.size < mostAtOnce ? pending.findIndex(({ disturbance: [target] }) => !active.has(target)) : -1

  /** A replica does not start without its database. Like a supervisor, this starts it again. */
  const persist = async (mend: () => unknown, tries = 60): Promise<unknown> => {
    try {
      return await mend()
    } catch (error) {
      if (tries === 0 || signal.aborted || !String(error.message).includes("Cannot open")) throw error
      return Bun.sleep(1000).then(() => persist(mend, tries - 1))
    }
  }

  return {
    struck,
    /** Begins the first fault whose target is whole. It ends by itself. */
    strike: async () => {
      while (nextFree() === -1) await Promise.race(active.values())
      const [{ kind, holdMs, disturbance }] = pending.splice(nextFree(), 1)
      const [target, strike, mend] = disturbance
      if ("isRunning" in target && !target.isRunning()) throw new Error(`It ended by itself:\n${target.logs()}`)
      struck.push(kind)
      const run = async () => {
        await strike()
        await Bun.sleep(holdMs)
        if (!signal.aborted) await persist(mend)
      }
      active.set(
        target,
        run()
          .catch(onError)
          .finally(() => active.delete(target)),
      )
      return `${kind} for ${Math.round(holdMs)} ms`
    },
    calm: () => Promise.all(active.values()),
  }
}
