import { describe } from "bun:test"
import { describePostgres } from "../support/index.ts"

/** Runs one suite on each store. */
export const onEachStore = (name: string, suite: (store: "sqlite" | "postgres") => void) => {
  describe(`${name} on SQLite`, () => suite("sqlite"))
  describePostgres(`${name} on PostgreSQL`, () => suite("postgres"))
}

/** The error of a call that must fail. */
export const failure = (call: Promise<unknown>) =>
  call.then(
    (reply) => Promise.reject(new Error(`The call succeeded: ${JSON.stringify(reply)}`)),
    (error) => error,
  )

export const audit = { actor: "night shift", reason: "checked on the floor" }
