// Forwards TCP to a loopback port, and holds each reply back. A process of its own keeps its timers punctual.
import { type AddressInfo, connect, createServer } from "node:net"

const [port = 0, delayMs = 0] = process.argv.slice(2).map(Number)

const server = createServer({ noDelay: true }, (client) => {
  const upstream = connect({ host: "127.0.0.1", port, noDelay: true })
  client.on("error", () => upstream.destroy()).pipe(upstream)
  upstream
    .on("data", (chunk) => setTimeout(() => client.write(chunk), delayMs))
    .on("error", () => client.destroy())
    .on("end", () => setTimeout(() => client.end(), delayMs))
}).listen(0, "127.0.0.1", () =>
  console.log(JSON.stringify({ message: "ready", annotations: { port: (server.address() as AddressInfo).port } })),
)
