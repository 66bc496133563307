import { channelOf, type Owner, type Pulsar, type Settings } from "../config/settings.ts"

export type DirectRoute = { readonly channel: "grpc" | "feign"; readonly address: string }
export type Route = DirectRoute | { readonly channel: "mq"; readonly address: string; readonly pulsar: Pulsar }

/**
 * Where an owner's callbacks go, and where its actions go: the same way, or on mq to whichever address it has.
 * A checked configuration always has a route for callbacks.
 */
export const routesOf = (
  settings: Settings["Service"],
  owner: Owner,
): { readonly callbacks: Route | undefined; readonly actions: DirectRoute | undefined } => {
  const direct = {
    grpc: owner.target === undefined ? undefined : ({ channel: "grpc", address: owner.target } as const),
    feign: owner.url === undefined ? undefined : ({ channel: "feign", address: owner.url } as const),
  }
  const channel = channelOf(settings, owner)
  if (channel !== "mq") return { callbacks: direct[channel], actions: direct[channel] }
  const { pulsar } = settings
  return { callbacks: pulsar && { channel, address: pulsar.url, pulsar }, actions: direct.grpc ?? direct.feign }
}
