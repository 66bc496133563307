import { cleanText, limits } from "@nl-task/contracts"
import type { OrderDetails } from "../lifecycle/command.ts"
import type { Answer } from "../lifecycle/task.ts"
import { fitPayload } from "./payload.ts"

/** How much of a message the history keeps. */
export const rawLength = 16_384

export const fitCode = (code: string): string => cleanText(code, limits.codeLength)

/** Bounds and cleans what an external system sent. Nothing in it may keep the report from being stored. */
export const fitDetails = <Report extends OrderDetails>(report: Report): Report => ({
  ...report,
  payload: fitPayload(report.payload ?? ""),
  actualPointCode: report.actualPointCode && fitCode(report.actualPointCode),
  message: report.message && cleanText(report.message),
  raw: report.raw && cleanText(report.raw, rawLength),
})

/** A redirect to no usable point is no answer. */
export const fitAnswer = (answer: Answer): Answer =>
  answer.decision === "REDIRECT" && (answer.pointCode === "" || fitCode(answer.pointCode) !== answer.pointCode)
    ? { decision: "WAIT" }
    : answer
