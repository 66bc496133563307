import { bearerToken, type Call, isLoopback, type RpcError, rpcError, splitAddress, tokenDigest } from "@nl-task/grpc"
import { Effect } from "effect"
import { StartError } from "./errors.ts"
import type { OwnerOptions } from "./options.ts"

export interface Guard {
  readonly hasToken: boolean
  readonly check: (call: Call) => Effect.Effect<void, RpcError>
}

const shortestToken = 16

/** Whoever can call an owner can book its stock. So a port that other hosts can reach needs a token. */
export const makeGuard = (
  options: Pick<OwnerOptions<unknown>, "token" | "grpc" | "feign">,
): Effect.Effect<Guard, StartError> => {
  const { token } = options
  const refuse = (message: string) => Effect.fail(new StartError({ message }))
  if (token === undefined) {
    const exposed = (["grpc", "feign"] as const).find(
      (channel) => options[channel] && !isLoopback(splitAddress(options[channel].listen).host),
    )
    return exposed
      ? refuse(`${exposed}.listen: without a token, only a loopback address such as "127.0.0.1:50061" is allowed`)
      : Effect.succeed({ hasToken: false, check: () => Effect.void })
  }
  if (token.length < shortestToken) return refuse(`token: must have ${shortestToken} or more characters`)
  const expected = tokenDigest(token)
  return Effect.succeed({
    hasToken: true,
    check: (call) =>
      tokenDigest(bearerToken(call) ?? "") === expected
        ? Effect.void
        : Effect.fail(rpcError("UNAUTHENTICATED", "Set this owner's token as owners.<name>.token in nl-task")),
  })
}
