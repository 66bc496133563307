import { type Broker, openBroker } from "@nl-task/pulsar"
import { Effect, Layer } from "effect"
import { ConfigError } from "../config/config-error.ts"
import { type Owner, type Pulsar, Settings } from "../config/settings.ts"
import { CallbackTransport, type Channel } from "./callback-transport.ts"
import { feignChannel } from "./feign.ts"
import { grpcChannel } from "./grpc.ts"
import { mqDelivery } from "./mq.ts"
import { type DirectRoute, routesOf } from "./routes.ts"

const openDirect = ({ channel, address }: DirectRoute, owner: Owner) =>
  channel === "grpc" ? grpcChannel(address, owner) : Effect.succeed(feignChannel(address, owner))

const openBrokerFor = (name: string, pulsar: Pulsar) =>
  Effect.mapError(
    openBroker(pulsar),
    ({ message }) => new ConfigError({ message: `Owner ${name} has callback-type mq. ${message}` }),
  )

/** A channel for each owner, as its `callback-type` says. Pulsar's addon is loaded only if one says mq. */
export const channelsLayer: Layer.Layer<CallbackTransport, ConfigError, Settings> = Layer.effect(
  CallbackTransport,
  Effect.gen(function* () {
    const settings = yield* Settings
    const channels = new Map<string, Channel>()
    let broker: Broker | undefined
    for (const [name, owner] of Object.entries(settings.owners)) {
      const { callbacks, actions } = routesOf(settings, owner)
      const direct = actions && (yield* openDirect(actions, owner))
      if (callbacks?.channel === "mq") {
        broker ??= yield* openBrokerFor(name, callbacks.pulsar)
        channels.set(name, { deliver: yield* mqDelivery(broker, callbacks.pulsar, name, owner), relay: direct?.relay })
      } else if (direct) channels.set(name, direct)
      else return yield* new ConfigError({ message: `Owner ${name} has no address for its callback-type` })
    }
    return channels
  }),
)
