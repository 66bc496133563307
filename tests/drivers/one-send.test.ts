import { expect, test } from "bun:test"
import { once } from "node:events"
import { createServer } from "node:net"
import { startSimulator } from "@nl-task/fleet-sim"
import { startFakeOwner, startNlTask } from "../support/index.ts"
import { calling, driverFor, serving } from "./driver.ts"

for (const method of ["POST", "PUT", "GET"]) {
  test.each(["end", "resetAndDestroy"])(
    `a ${method} dispatch leaves once when its connection meets %s`,
    async (death) => {
      let requests = 0
      const sockets = new Set()
      const server = createServer((socket) => {
        sockets.add(socket.on("error", () => {}))
        socket.on("data", (data) => {
          if (!data.toString().startsWith(method)) return
          if (++requests === 2) socket[death]()
          else socket.write("HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n")
        })
      })
      await once(server.listen(0, "127.0.0.1"), "listening")
      const mapping = method === "POST" ? undefined : { dispatch: { method } }
      const driver = await driverFor({
        driver: "http",
        url: `http://127.0.0.1:${server.address().port}`,
        mapping,
      })

      const replies = [await calling(driver, "dispatch"), await calling(driver, "dispatch")]
      server.close()
      for (const socket of sockets) socket.destroy()
      expect(replies).toMatchObject([{ outcome: "accepted" }, { kind: "unknown" }])
      expect([requests, sockets.size]).toEqual([2, method === "POST" ? 1 : 2])
      expect(await calling(driver, "dispatch")).toMatchObject({ kind: "unsent" })
    },
  )
}

test("an idle connection is closed long before a firewall would drop it", async () => {
  const server = createServer((socket) =>
    socket.on("data", () => socket.write("HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n")),
  )
  const closed = once(server, "connection").then(([socket]) => once(socket, "close").catch(() => {}))
  await once(server.listen(0, "127.0.0.1"), "listening")
  const driver = await driverFor({ driver: "http", url: `http://127.0.0.1:${server.address().port}` })
  expect(await calling(driver, "dispatch")).toEqual({ outcome: "accepted" })
  await closed
  server.close()
}, 60_000)

test("a proxy in the environment is not used", async () => {
  await using proxy = serving(() => new Response("", { status: 403 }))
  const sim = await startSimulator({ systems: { ACS: { format: "http", stepMs: 0 } } })
  await using _ = { [Symbol.asyncDispose]: sim.stop }
  await using owner = await startFakeOwner()
  const systems = { ACS: { driver: "http", url: sim.systems.ACS.url } }
  const env = { HTTP_PROXY: proxy.url, http_proxy: proxy.url, NO_PROXY: "", no_proxy: "" }
  await using nl = await startNlTask({ owners: { LMS: owner.settings }, "external-systems": systems }, { env })
  await nl.reaches(await nl.create(), "ISSUED")
  expect(proxy.requests).toEqual([])
})
