import { Effect } from "effect"
import { StartFailed } from "../../../servers/src/errors.ts"
import { givenOr } from "../../../servers/src/server.ts"

const variable = "NL_TEST_PULSAR_URL"

/** The scripts that fetch and run a broker stay in the repository. */
export const pulsarUrl = givenOr(
  variable,
  Effect.fail(new StartFailed({ message: `A packaged demo starts no broker. Set ${variable} to one that runs.` })),
)
