import * as grpc from "@nl-task/grpc"
import { Effect } from "effect"
import { StartError } from "./errors.ts"

export interface Guard {
  readonly checkCall: (call: grpc.Call) => Effect.Effect<void, grpc.RpcError>
  /** Also turns away web pages, which can reach a loopback port through the browser of whoever visits them. */
  readonly checkRequest: (request: Pick<Request, "headers">) => Effect.Effect<void, grpc.RpcError>
}

const shortestToken = 16

const openGuard: Guard = {
  checkCall: () => Effect.void,
  checkRequest: (request) =>
    grpc.isForeignPage(request, { guarded: false })
      ? Effect.fail(grpc.rpcError("PERMISSION_DENIED", "Without a token, only programs on this machine may call"))
      : Effect.void,
}

const tokenGuard = (token: string): Guard => {
  const expected = grpc.tokenDigest(token)
  const checkCall: Guard["checkCall"] = (call) =>
    grpc.tokenDigest(grpc.bearerToken(call) ?? "") === expected
      ? Effect.void
      : Effect.fail(grpc.rpcError("UNAUTHENTICATED", "Send this owner's token; in nl-task it is owners.<name>.token"))
  return { checkCall, checkRequest: (request) => checkCall(grpc.callOfRequest(request)) }
}

/**
 * Whoever can call an owner can book its stock, so an address that other hosts can reach needs a token.
 * `addresses` are those to be guarded, by the name of their option.
 */
export const makeGuard = (
  token: string | undefined,
  addresses: Readonly<Record<string, string | undefined>>,
): Effect.Effect<Guard, StartError> => {
  const refuse = (message: string) => Effect.fail(new StartError({ message }))
  if (token !== undefined) {
    const isUsable = token.length >= shortestToken && !/\s/.test(token)
    return isUsable
      ? Effect.succeed(tokenGuard(token))
      : refuse(`token: needs ${shortestToken} or more characters, and no space`)
  }
  for (const [option, address] of Object.entries(addresses)) {
    if (address === undefined || grpc.isLoopback(grpc.splitAddress(address).host)) continue
    return refuse(`${option}: without a token, only a loopback address such as "127.0.0.1:50061" is allowed`)
  }
  return Effect.succeed(openGuard)
}
