import { Data } from "effect"
import type { Failure } from "./lifecycle/command.ts"

/** A call to an owner or an external system that got no usable answer. Its message must hold no secret. */
export class CallFailure extends Data.TaggedError("CallFailure")<Failure> {}
