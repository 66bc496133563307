import type { TaskAdminServiceService, TransportTaskServiceService } from "@nl-task/contracts"
import { bearerToken, type Call, type RpcError, rpcError, tokenDigest } from "@nl-task/grpc"
import { Result } from "effect"
import type { Settings } from "../config/settings.ts"
import type { Task } from "../lifecycle/task.ts"
import type { Filter } from "../store/filter.ts"

export type Role = Settings["Service"]["tokens"][string]["role"]

export interface Caller {
  /** The token's name. "" where no tokens are configured, and the loopback address is the only guard. */
  readonly name: string
  readonly role: Role | "anyone"
  /** The owner or external system whose tasks alone it sees. */
  readonly peer: string
}

const readers: ReadonlyArray<Role> = ["owner", "external-system", "viewer", "operator"]
const planners: ReadonlyArray<Role> = ["owner", "operator"]
const operators: ReadonlyArray<Role> = ["operator"]
export const overseers: ReadonlyArray<Role> = ["viewer", "operator"]

/** A history names people and their reasons, which are not for a vendor. */
const historians: ReadonlyArray<Role> = ["owner", ...overseers]

export type CallName = keyof typeof TransportTaskServiceService | keyof typeof TaskAdminServiceService

/** An operator can neither report for a fleet nor confirm for an owner: forcing and booking by hand are audited as such. */
export const allowedRoles: Readonly<Record<CallName, ReadonlyArray<Role>>> = {
  createTask: planners,
  batchCreateTasks: planners,
  getTask: readers,
  listTasks: readers,
  watchTasks: historians,
  issueTask: planners,
  cancelTask: planners,
  changeDestination: planners,
  reportFeedback: ["external-system"],
  reportAction: ["external-system"],
  receiveCallbackResult: ["owner"],
  listTaskEvents: historians,
  getOverview: overseers,
  forceFinishTask: operators,
  forceCancelTask: operators,
  retryTask: operators,
  retryCallbacks: operators,
  resolveCallback: operators,
  answerAction: operators,
  releaseCarrier: operators,
  setPriority: operators,
  acknowledgeAttention: operators,
  actOnTasks: operators,
  pause: operators,
  resume: operators,
}

export const hasRole = ({ role }: Caller, roles: ReadonlyArray<Role>): boolean =>
  role === "anyone" || roles.includes(role)

export type Authorize = (call: Call, roles: ReadonlyArray<Role>) => Result.Result<Caller, RpcError>

export const makeAuthorize = ({ tokens }: Settings["Service"]): Authorize => {
  const callers = new Map(
    Object.entries(tokens).map(([name, token]) => [
      tokenDigest(token.token),
      { name, role: token.role, peer: token.for ?? name },
    ]),
  )
  const anyone = Result.succeed<Caller>({ name: "", role: "anyone", peer: "" })
  return (call, roles) => {
    if (callers.size === 0) return anyone
    const token = bearerToken(call)
    const caller = token === undefined ? undefined : callers.get(tokenDigest(token))
    if (!caller) {
      const message =
        token === undefined
          ? 'A token is needed; send the header "authorization: Bearer <token>"'
          : "The token is not known"
      return Result.fail(rpcError("UNAUTHENTICATED", message))
    }
    if (hasRole(caller, roles)) return Result.succeed(caller)
    return Result.fail(
      rpcError(
        "PERMISSION_DENIED",
        `The token ${caller.name} has the role ${caller.role}; this needs ${roles.join(" or ")}`,
      ),
    )
  }
}

export const canSee = ({ role, peer }: Caller, { spec }: Task): boolean =>
  role === "owner" ? spec.ownerService === peer : role !== "external-system" || spec.externalSystem === peer

export const notYours = ({ name, peer }: Caller): RpcError =>
  rpcError("PERMISSION_DENIED", `The token ${name} speaks only for ${peer}`)

/** Narrows a filter to what the caller may see. */
export const narrow = (caller: Caller, filter: Filter): Result.Result<Filter, RpcError> => {
  const key =
    caller.role === "owner" ? "ownerService" : caller.role === "external-system" ? "externalSystem" : undefined
  if (!key) return Result.succeed(filter)
  return ["", caller.peer].includes(filter[key])
    ? Result.succeed({ ...filter, [key]: caller.peer })
    : Result.fail(notYours(caller))
}

/** Who goes into the history. A name that the caller gives is only a claim, so the token's stands beside it. */
export const actorOf = ({ name }: Caller, given: string): string =>
  name && given && given !== name ? `${given} (${name})` : given || name
