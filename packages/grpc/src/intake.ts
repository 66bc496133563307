import type { ServerHttp2Stream } from "node:http2"
import type { ServerInterceptingCall, ServerInterceptor } from "@grpc/grpc-js"
import { limits } from "@nl-task/contracts"
import { Context, Effect } from "effect"
import { type RpcError, rpcError, toGrpcStatus } from "./rpc-error.ts"

export const isLarge = (bytes: number): boolean => bytes > limits.smallRequestBytes

export const overloaded = (): RpcError =>
  rpcError("OVERLOADED", "More large requests are in hand than the limit allows; call again shortly", {
    retryAfterMs: 500,
  })

/** Room for the large requests that are arriving or being served. Small ones take none, and so always get in. */
export class Room {
  #freeBytes: number

  constructor(bytes: number) {
    this.#freeBytes = bytes
  }

  /** Gives a function that frees the room again, once however often it is called, or nothing if there is none. */
  take(bytes: number): (() => void) | undefined {
    if (bytes > this.#freeBytes) return undefined
    let taken = bytes
    this.#freeBytes -= taken
    return () => {
      this.#freeBytes += taken
      taken = 0
    }
  }
}

/** Shared by the servers of a process. Without limit unless it is provided. */
export const Intake = Context.Reference<Room>("nl-task/Intake", { defaultValue: () => new Room(Infinity) })

/** Does the work on a request of this size, if there is room for it. */
export const withRoom = <A, E>(bytes: number, work: Effect.Effect<A, E>): Effect.Effect<A, E | RpcError> =>
  isLarge(bytes)
    ? Effect.acquireUseRelease(
        Intake.useSync((room) => room.take(bytes)),
        (free): Effect.Effect<A, E | RpcError> => (free ? work : Effect.fail(overloaded())),
        (free) => Effect.sync(() => free?.()),
      )
    : work

/** grpc-js gathers a whole message before any public hook sees it, so this reaches into its call. */
interface Gathering extends ServerInterceptingCall {
  handleDataFrame: (frame: Buffer) => void
  decompressMessage: (message: Buffer, encoding: string) => Buffer | Promise<Buffer>
  readonly stream: ServerHttp2Stream
}

const prefixBytes = 5
/** The most that deflate can make of one byte. */
const bestCompression = 1032

/** Takes room for a gRPC message while it arrives, by the length in its prefix. What finds none is dropped unread. */
export const takeRoomOnArrival =
  (room: Room): ServerInterceptor =>
  (_, base) => {
    const call = base as Gathering
    const gather = call.handleDataFrame
    let early: Buffer | undefined
    call.handleDataFrame = (frame) => {
      const head = early ? Buffer.concat([early, frame]) : frame
      if (head.length < prefixBytes) return void (early = head)
      call.handleDataFrame = gather
      const length = head.readUInt32BE(1)
      const bytes = Math.min(length * (head[0] ? bestCompression : 1), limits.messageBytes)
      // A message past the limit is for grpc-js to refuse.
      if (!isLarge(bytes) || length > limits.messageBytes) return call.handleDataFrame(head)

      const free = room.take(bytes)
      if (!free) {
        call.handleDataFrame = () => {}
        return call.sendStatus(toGrpcStatus(overloaded()))
      }
      // Every whole message passes here, compressed or not.
      const decompress = call.decompressMessage.bind(call)
      call.decompressMessage = (message, encoding) => Promise.resolve(decompress(message, encoding)).finally(free)
      call.stream.once("close", free)
      call.handleDataFrame(head)
    }
    return call
  }
