import { afterAll, setDefaultTimeout } from "bun:test"
import { runScope } from "./servers.ts"

// Tests wait on conditions, never on time, so the limit only ends one that hangs. It allows for a broker's first start.
setDefaultTimeout(120_000)

afterAll(() => runScope.close())
