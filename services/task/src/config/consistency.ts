import { isLoopback, splitAddress } from "@nl-task/grpc"
import { channelOf, type Settings } from "./settings.ts"

/** Names go into topics, paths and metric labels. */
const namePattern = /^[\p{L}\p{N}_.-]{1,64}$/u

/** The faults that no single value shows, each as "key: what is wrong". */
export function* inconsistencies(settings: Settings["Service"]): Generator<string> {
  for (const section of ["owners", "external-systems"] as const) {
    const names = Object.keys(settings[section])
    if (names.length === 0) yield `${section}: needs at least one entry`
    for (const name of names) {
      if (!namePattern.test(name)) yield `${section}.${name}: a name is 1 to 64 letters, digits or _.-`
      const twin = names.find((other) => other.toLowerCase() === name.toLowerCase())
      if (twin !== name) yield `${section}.${name}: differs from ${twin} only in letter case`
    }
  }

  for (const [name, owner] of Object.entries(settings.owners)) {
    const channel = channelOf(settings, owner)
    if (channel === "grpc" && !owner.target) {
      yield `owners.${name}.target: is missing; callback-type grpc needs the "host:port" of the owner's TaskCommonService`
    }
    if (channel === "feign" && !owner.url) {
      yield `owners.${name}.url: is missing; callback-type feign needs the URL of the owner's callback endpoint`
    }
    if (channel === "mq" && !settings.pulsar) {
      yield `pulsar.url: is missing; owner ${name} has callback-type mq, which needs a broker such as "pulsar://127.0.0.1:6650"`
    }
  }

  for (const code of Object.keys(settings.points)) {
    if (code.slice(0, -1).includes("*")) yield `points.${code}: "*" may stand only at the end`
  }

  const tokens = Object.entries(settings.tokens)
  for (const [name, { token, role, for: peer }] of tokens) {
    const [twin] = tokens.find(([, other]) => other.token === token) ?? []
    if (twin !== name) yield `tokens.${name}.token: is the same as that of ${twin}`
    const peers = role === "owner" ? settings.owners : role === "external-system" ? settings["external-systems"] : null
    if (peers && !Object.hasOwn(peers, peer ?? name)) {
      yield `tokens.${name}.for: must name the ${role} that the token speaks for, one of: ${Object.keys(peers).join(", ")}`
    }
    if (!peers && peer !== undefined) yield `tokens.${name}.for: does not limit a token of role ${role}; remove it`
  }

  for (const server of ["grpc", "http"] as const) {
    if (tokens.length === 0 && !isLoopback(splitAddress(settings[server].listen).host)) {
      yield `${server}.listen: without tokens, only a loopback address such as 127.0.0.1 is allowed; configure tokens to serve other hosts`
    }
  }
}
