import { afterAll, setDefaultTimeout } from "bun:test"
import { readFileSync } from "node:fs"
import { runScope } from "./servers.ts"

/** Tests wait on conditions, so the limit only ends one that hangs. It allows for a broker's first start. */
const timeoutMs = 120_000

// Bun forgets the default after each file, and bunfig.toml has no key for it. So it is set as each file is loaded.
Bun.plugin({
  name: "default test timeout",
  setup: (build) =>
    void build.onLoad({ filter: /\.test\.ts$/ }, ({ path }) => {
      setDefaultTimeout(timeoutMs)
      return { contents: readFileSync(path, "utf8"), loader: "ts" }
    }),
})

afterAll(() => runScope.close(), timeoutMs)
