import { limits } from "@nl-task/contracts"
import type { Payload } from "../lifecycle/task.ts"

type Struct = Readonly<Record<string, unknown>>

const faultIn = (value: unknown, depth: number, exactNumbers: boolean): string | undefined => {
  if (typeof value === "number" && exactNumbers) {
    if (!Number.isFinite(value)) return "holds a number that JSON cannot carry; send it as a string"
    return Math.abs(value) > Number.MAX_SAFE_INTEGER
      ? "holds an integer past 2^53, which would be rounded; send it as a string"
      : undefined
  }
  if (typeof value !== "object" || value === null) return undefined
  if (depth > limits.payloadDepth) return `is nested deeper than ${limits.payloadDepth} levels`
  for (const item of Object.values(value)) {
    const fault = faultIn(item, depth + 1, exactNumbers)
    if (fault) return fault
  }
  return undefined
}

const sizeFault = (text: string) =>
  text.length * 3 > limits.payloadBytes && Buffer.byteLength(text) > limits.payloadBytes
    ? `is larger than ${limits.payloadBytes} bytes as JSON; send a reference to the data instead`
    : undefined

/** Why a payload cannot be taken at creation, if it cannot. */
export const payloadFault = (struct: Struct): string | undefined =>
  faultIn(struct, 1, true) ?? sizeFault(JSON.stringify(struct))

/** JSON.stringify escapes a surrogate only if it is half of a character, which many readers of JSON refuse. */
const halfCharacterOrBackslash = /\\(?:(ud[89a-f]..)|\\)/g

export const payloadOf = (struct: Struct | undefined): Payload =>
  struct === undefined
    ? ""
    : JSON.stringify(struct).replace(halfCharacterOrBackslash, (escape, half) => (half ? "\uFFFD" : escape))

/** Feedback is never lost over its payload: one that could not be passed on is replaced by a note. */
export const fitPayload = (payload: Payload): Payload => {
  // Each level takes at least two characters.
  if (payload.length <= limits.payloadDepth * 2) return payload
  const fault = sizeFault(payload) ?? faultIn(JSON.parse(payload), 1, false)
  return fault ? JSON.stringify({ dropped: `The payload ${fault}` }) : payload
}
