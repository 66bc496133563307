import { Effect } from "effect"
import type { CallbackType, Owner, Settings } from "../config/settings.ts"
import { probeFeign } from "./feign.ts"
import { probeGrpc } from "./grpc.ts"
import { probeMq } from "./mq.ts"
import { type Route, routesOf } from "./routes.ts"

export interface ChannelProbe {
  readonly owner: string
  readonly channel: CallbackType
  /** Without a URL's path, which may hold a secret. */
  readonly address: string
  /** What is wrong and what to do. Undefined if the peer answered. */
  readonly problem: string | undefined
}

const probe = (route: Route, name: string, owner: Owner) =>
  route.channel === "mq"
    ? probeMq(route.pulsar, name)
    : (route.channel === "grpc" ? probeGrpc : probeFeign)(route.address, owner)

/** Tries every way that the configuration has to an owner, all at once and within each one's time limit. */
export const probeChannels = (settings: Settings["Service"]): Effect.Effect<ReadonlyArray<ChannelProbe>> =>
  Effect.all(
    Object.entries(settings.owners).flatMap(([name, owner]) => {
      const { callbacks, actions } = routesOf(settings, owner)
      const routes = [...new Set([callbacks, actions])].filter((route) => route !== undefined)
      return routes.map((route) => {
        const { channel, address } = route
        const finding = (problem?: string) => ({
          owner: name,
          channel,
          address: channel === "feign" ? new URL(address).origin : address,
          problem,
        })
        return Effect.match(probe(route, name, owner), { onSuccess: () => finding(), onFailure: finding })
      })
    }),
    { concurrency: "unbounded" },
  )
