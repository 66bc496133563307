import { Data } from "effect"
import type { Failure } from "./lifecycle/command.ts"

/** A call to an owner or an external system that got no usable answer. Its message must hold no secret. */
export class CallFailure extends Data.TaggedError("CallFailure")<Failure> {}

export type Hide = (text: string) => string

/**
 * A refusal may quote the credential that it refuses, and it goes into the task's history. Words of under eight
 * characters, such as "Bearer", are left: they would also match what is no secret.
 */
export const hiding = (credentials: ReadonlyArray<string | undefined>): Hide => {
  const secrets = credentials.flatMap((value) => value?.match(/\S{8,}/g) ?? [])
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "…"), text)
}
