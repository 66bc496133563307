// Unary gRPC straight on HTTP/2. The driver shares the cores, and grpc-js would take more of them than fetch does.
import { connect, createServer, type ServerHttp2Stream } from "node:http2"
import type { AddressInfo } from "node:net"
import { Effect } from "effect"

const prefixBytes = 5

const framed = (message: Uint8Array) => {
  const frame = Buffer.allocUnsafe(prefixBytes + message.length)
  frame[0] = 0
  frame.writeUInt32BE(message.length, 1)
  frame.set(message, prefixBytes)
  return frame
}

/** Gives a function that makes one call. It reads the status, and leaves the reply undecoded. */
export const grpcCaller = (target: string) =>
  Effect.acquireRelease(
    Effect.sync(() => connect(`http://${target}`, { maxSessionMemory: 1000 }).on("error", () => {})),
    (session) => Effect.sync(() => session.destroy()),
  ).pipe(
    Effect.map(
      (session) => (path: string, message: Uint8Array) =>
        new Promise<void>((resolve, reject) => {
          const settle = (headers: Record<string, unknown>) => {
            const status = headers["grpc-status"]
            if (status === "0") resolve()
            else if (status) reject(new Error(`${path}: ${decodeURIComponent(String(headers["grpc-message"]))}`))
          }
          session
            .request({ ":method": "POST", ":path": path, "content-type": "application/grpc", te: "trailers" })
            .on("response", settle)
            .on("trailers", settle)
            .on("error", reject)
            .resume()
            .end(framed(message))
        }),
    ),
  )

/** Answers every call with an empty message, and gives its "host:port". */
export const grpcStub = (onCall: (message: Uint8Array) => void) =>
  Effect.acquireRelease(
    Effect.callback<ReturnType<typeof createServer>>((resume) => {
      const empty = framed(new Uint8Array())
      const server = createServer().on("stream", (stream: ServerHttp2Stream) => {
        const chunks: Array<Buffer> = []
        stream
          .on("data", (chunk: Buffer) => chunks.push(chunk))
          .on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" }))
          // A call that the contender gives up is repeated, and the ledger sees that.
          .on("error", () => {})
          .on("end", () => {
            onCall(Buffer.concat(chunks).subarray(prefixBytes))
            if (stream.closed) return
            stream.respond({ ":status": 200, "content-type": "application/grpc" }, { waitForTrailers: true })
            stream.end(empty)
          })
      })
      server.listen(0, "127.0.0.1", () => resume(Effect.succeed(server)))
    }),
    (server) => Effect.sync(() => server.close()),
  ).pipe(Effect.map((server) => `127.0.0.1:${(server.address() as AddressInfo).port}`))
