import { Data } from "effect"

/** A configuration that the service will not start with. The message names each key that is at fault. */
export class ConfigError extends Data.TaggedError("ConfigError")<{ readonly message: string }> {}
