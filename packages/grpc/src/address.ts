import { BlockList, isIP } from "node:net"
import { Data } from "effect"

/** A server could not take its address. */
export class ListenError extends Data.TaggedError("ListenError")<{ readonly message: string }> {}

/** PEM texts. With `clientCa`, clients must show a certificate that it signed. */
export interface ServerTls {
  readonly cert: string
  readonly key: string
  readonly clientCa?: string | undefined
}

/** PEM texts. Without `ca`, the system's roots are trusted. */
export interface ClientTls {
  readonly ca?: string | undefined
  readonly cert?: string | undefined
  readonly key?: string | undefined
  /** The name in the server's certificate, if it is not the host that is dialled. */
  readonly serverName?: string | undefined
}

/** Splits "host:port" or "[::1]:port". */
export const splitAddress = (address: string): { host: string; port: number } => {
  const colon = address.lastIndexOf(":")
  return { host: address.slice(0, colon).replace(/^\[|\]$/g, ""), port: Number(address.slice(colon + 1)) }
}

export const withPort = (address: string, port: number): string => address.replace(/\d+$/, String(port))

const loopback = new BlockList()
loopback.addSubnet("127.0.0.0", 8)
loopback.addAddress("::1", "ipv6")

export const isLoopback = (host: string): boolean =>
  isIP(host) === 0 ? host.toLowerCase() === "localhost" : loopback.check(host, isIP(host) === 6 ? "ipv6" : "ipv4")
