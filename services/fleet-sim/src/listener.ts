import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { ListenError, splitAddress, withPort } from "@nl-task/grpc"
import { Effect, FiberSet, Option, Schema } from "effect"
import type { Reply, Request } from "./wire/wire.ts"

/** No reply closes the connection. */
export type Handler = (request: Request) => Effect.Effect<Reply | undefined>

const parseJson = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Unknown))

const write = (response: ServerResponse, reply: Reply | undefined) => {
  if (!reply) return void response.socket?.destroy()
  response.statusCode = reply.status
  response.setHeader("content-type", "application/json")
  response.end(JSON.stringify(reply.body))
}

/** A JSON server that can drop a connection, and can close and open its port. Bun.serve can do neither. */
export const listen = Effect.fnUntraced(function* (wanted: string, handle: Handler) {
  const fork = yield* FiberSet.makeRuntime()
  const server = createServer({ keepAliveTimeout: 0 }, (request: IncomingMessage, response) => {
    const chunks: Array<Buffer> = []
    request.on("data", (chunk: Buffer) => chunks.push(chunk))
    request.on("end", () => {
      const body = chunks.length > 0 ? Option.getOrUndefined(parseJson(Buffer.concat(chunks).toString())) : undefined
      const path = request.url?.split("?")[0] ?? ""
      fork(Effect.map(handle({ method: request.method ?? "", path, body }), (reply) => write(response, reply)))
    })
  })

  let address = wanted
  const open = Effect.callback<void, ListenError>((resume) => {
    if (server.listening) return resume(Effect.void)
    const fail = (error: Error) => resume(new ListenError({ message: `Cannot listen on ${address}: ${error.message}` }))
    server.once("error", fail).listen(splitAddress(address), () => {
      server.off("error", fail)
      address = withPort(address, (server.address() as AddressInfo).port)
      resume(Effect.void)
    })
  })
  const close = Effect.callback<void>((resume) => {
    server.close(() => resume(Effect.void))
    server.closeAllConnections()
  })
  yield* Effect.acquireRelease(open, () => close)
  return { address, open, close }
})
