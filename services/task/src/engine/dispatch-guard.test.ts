import { expect, test } from "bun:test"
import { DispatchGuard } from "./dispatch-guard.ts"

const unknown = { kind: "unknown", message: "502" }

test("a call that failed in an earlier outage does not slow the probes of the next", () => {
  const guard = new DispatchGuard({ firstBackOffMs: 1000, maxBackOffMs: 30_000 })
  guard.otherCallEnded(0, unknown)
  guard.dispatchEnded(0, undefined)
  for (let count = 0; count < 3; count++) guard.dispatchEnded(0, unknown)
  expect([guard.allowance(999), guard.allowance(1000)]).toEqual([0, 1])
})
