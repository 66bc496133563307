import type { Reason } from "@nl-task/contracts"
import type { Code, RpcError } from "@nl-task/grpc"
import { Data } from "effect"

/** docs/cli.md says what each means to a script. */
export const exitCodes = { failed: 1, usage: 2, notFound: 3, unavailable: 4, denied: 5, pending: 6 } as const
export type FailureKind = keyof typeof exitCodes

/** Ends a command with a message on stderr and the exit code of its kind. */
export class CliFailure extends Data.TaggedError("CliFailure")<{
  readonly kind: FailureKind
  /** One line, which may quote what users wrote. */
  readonly message: string
  readonly advice?: string | undefined
}> {}

export const usage = (message: string, advice?: string): CliFailure =>
  new CliFailure({ kind: "usage", message, advice })

const kindOfCode: Partial<Record<Code, FailureKind>> = {
  INVALID_ARGUMENT: "usage",
  NOT_FOUND: "notFound",
  UNAVAILABLE: "unavailable",
  DEADLINE_EXCEEDED: "unavailable",
  RESOURCE_EXHAUSTED: "unavailable",
  UNAUTHENTICATED: "denied",
  PERMISSION_DENIED: "denied",
}

const kindOfReason: Partial<Record<Reason, FailureKind>> = {
  CALLBACK_FAILED: "pending",
  CALLBACK_PENDING: "pending",
  MESSAGE_TOO_LARGE: "usage",
}

/** The service's messages name fields of the contract. These say the same in flags. */
const adviceOfReason: Partial<Record<Reason, string>> = {
  UNAUTHENTICATED: "Give a token with NL_TASK_TOKEN, --token-file or --config.",
  TASK_NOT_FOUND: 'To search by carrier, point or business id, use "nl-task list --search TEXT".',
  ATTESTATION_NEEDED: "The flags for that are --order-is-dead and --from POINT.",
  DUPLICATE_TASK: "The flag for that is --request-id; in a file, requestId.",
}

export const failureOfCall = (address: string, { code, reason, message }: RpcError): CliFailure => {
  const kind = (reason && kindOfReason[reason]) ?? kindOfCode[code] ?? "failed"
  if (reason) return new CliFailure({ kind, message: `${message} [${reason}]`, advice: adviceOfReason[reason] })
  return new CliFailure({
    kind,
    message: `No answer from nl-task at ${address}: ${message}`,
    advice:
      "Check that it runs, that this is its gRPC address (--address, NL_TASK_ADDRESS or --config), and that the " +
      "--tls flags fit it. A change may or may not have been made; the command is safe to repeat.",
  })
}
