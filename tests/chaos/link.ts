import { type AddressInfo, connect, createServer, type Socket } from "node:net"
import { closable } from "../support/index.ts"

export const portOf = (address: string) => Number(/:(\d+)(\/|$)/.exec(address)?.[1])

/** One direction of a connection. A hang begins in the middle of a write, as a network's does. */
const forward = (from: Socket, to: Socket, whileHung: () => Promise<void> | undefined, cutBytes: () => number) => {
  const afterHang = (act: () => unknown) => whileHung()?.then(act) ?? act()
  from.on("data", (chunk: Buffer) => {
    if (!whileHung() || chunk.length < cutBytes()) return void to.write(chunk)
    from.pause()
    to.write(chunk.subarray(0, chunk.length >> 1))
    afterHang(() => {
      to.write(chunk.subarray(chunk.length >> 1))
      from.resume()
    })
  })
  from.on("error", () => {}).on("close", () => afterHang(() => to.end()))
}

/** A TCP proxy to ports on loopback, which it takes in turn, that can hang without closing anything. */
export const startLink = (...ports: Array<number>) =>
  closable(async (scope) => {
    const sockets = new Set<Socket>()
    let turn = 0
    // Connections keep the era in which they were made, so those of one that never heals stay dead.
    let era: { hung?: PromiseWithResolvers<void>; cutBytes: number } = { cutBytes: 0 }

    const server = createServer({ noDelay: true }, (client) => {
      const own = era
      const upstream = connect({ host: "127.0.0.1", port: ports[turn++ % ports.length], noDelay: true })
      for (const [from, to] of [
        [client, upstream],
        [upstream, client],
      ]) {
        sockets.add(from.on("close", () => sockets.delete(from)))
        forward(
          from,
          to,
          () => own.hung?.promise,
          () => own.cutBytes,
        )
      }
    })
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve))
    await scope.use({
      [Symbol.asyncDispose]: async () => {
        server.close()
        for (const socket of sockets) socket.destroy()
      },
    })

    return {
      address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
      /** Each connection hangs at its next write of at least so many bytes. */
      hang: (cutBytes = 0) => void Object.assign(era, { hung: Promise.withResolvers(), cutBytes }),
      /** What was held arrives late. */
      resume: () => {
        era.hung?.resolve()
        era.hung = undefined
      },
      /** New connections work, and the old ones stay silent for good, as behind a firewall that forgot them. */
      forget: () => void (era = { cutBytes: 0 }),
    }
  })

export type Link = Awaited<ReturnType<typeof startLink>>
