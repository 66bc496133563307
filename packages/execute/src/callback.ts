import { cleanText, EventType, limits, type TaskCallback } from "@nl-task/contracts"
import { type RpcError, rpcError } from "@nl-task/grpc"
import { Result } from "effect"
import type { Callback } from "./handler.ts"

const eventTypes: Partial<Record<EventType, Callback["eventType"]>> = {
  [EventType.FINISH]: "FINISH",
  [EventType.CANCEL]: "CANCEL",
  [EventType.PICKED]: "PICKED",
  [EventType.APPLY_ENTER]: "APPLY_ENTER",
  [EventType.APPLY_LEAVE]: "APPLY_LEAVE",
}

export const isOutcome = ({ eventType }: Pick<Callback, "eventType">): boolean =>
  eventType === "FINISH" || eventType === "CANCEL"

export const invalid = (field: string, description: string): RpcError =>
  rpcError("INVALID_FIELD", `${field} ${description}`, { violations: [{ field, description }] })

/** Text from a message, fit for an error. */
export const quote = (text: string): string => JSON.stringify(cleanText(text, limits.codeLength))

/** As nl-task does, which allows no two names that differ only in case. */
export const isSameOwner = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase()

/** Checks a message from any channel, and gives it the shape that handlers see. */
export const readCallback = (
  owner: string,
  message: TaskCallback,
  traceparent: string | undefined,
): Result.Result<Callback, RpcError> => {
  const { taskId, eventId, ownerService, payload = {}, requestPayload = {} } = message
  const eventType = eventTypes[message.eventType]
  if (!/^[1-9]\d*$/.test(taskId) || !Number.isSafeInteger(Number(taskId))) {
    return Result.fail(invalid("task_id", "must be a positive integer below 2^53"))
  }
  if (!eventType) return Result.fail(invalid("event_type", `must be one of ${Object.values(eventTypes).join(", ")}`))
  if (isOutcome({ eventType }) && eventId !== `${taskId}:${eventType}`) {
    return Result.fail(invalid("event_id", `must be ${taskId}:${eventType}`))
  }
  if (!isSameOwner(ownerService, owner)) {
    const text = `This is ${owner}, not ${quote(ownerService)}; check the owner's address in nl-task's configuration`
    return Result.fail(rpcError("UNKNOWN_OWNER", text))
  }
  return Result.succeed({ ...message, eventType, payload, requestPayload, traceparent })
}
