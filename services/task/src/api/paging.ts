import { limits } from "@nl-task/contracts"
import { Effect } from "effect"
import { fieldError } from "./errors.ts"

/** Keeps a page within the 4 MiB that gRPC clients take by default, with room for the item that crosses the line. */
export const pageBytes = limits.messageBytes / 2

export const pageSizeOf = (asked: number, usual: number): number => Math.min(asked || usual, limits.pageSize)

export const pageToken = (position: number | undefined): string =>
  position === undefined ? "" : Buffer.from(`p${position}`).toString("base64url")

export const positionOf = (token: string) => {
  if (token === "") return Effect.succeed(undefined)
  const position = Number(/^p(\d{1,16})$/.exec(Buffer.from(token, "base64url").toString())?.[1])
  if (Number.isSafeInteger(position)) return Effect.succeed(position)
  return Effect.fail(fieldError("INVALID_FIELD", "page_token", "is not a next_page_token of an earlier reply"))
}
