import { expect, test } from "bun:test"
import { limits } from "@nl-task/contracts"
import { audit } from "../service/stores.ts"
import { createRequest, describePostgres, eventually } from "../support/index.ts"
import { largestBatch, outcome, startCappedSite } from "./capped.ts"

const batchOf = (length, overrides) => ({ requests: Array.from({ length }, () => createRequest(overrides)) })

test("a pause past the limit is refused, until another is lifted", async () => {
  await using site = await startCappedSite()
  const pause = (pointPrefix, call = "Pause") => outcome(site.call(call, { scope: { pointPrefix }, ...audit }))
  const outcomes = await Promise.all(Array.from({ length: limits.pauses }, (_, index) => pause(`Z${index}_`)))
  expect(new Set(outcomes)).toEqual(new Set(["OK"]))
  expect([await pause("Y"), await pause("Z0_")]).toEqual(["LIMIT_REACHED", "OK"])
  await pause("Z0_", "Resume")
  expect(await pause("Y")).toBe("OK")
})

test("a successor past the limit is refused, alone, in a batch, or among calls that race", async () => {
  await using site = await startCappedSite()
  const { id: predecessorId } = await site.create({ held: true })
  await site.rpc.batchCreateTasks(batchOf(limits.successors - 2, { predecessorId }))
  expect(await outcome(site.rpc.batchCreateTasks(batchOf(3, { predecessorId })))).toBe("LIMIT_REACHED")
  const outcomes = await Promise.all(Array.from({ length: 20 }, () => outcome(site.create({ predecessorId }))))
  expect(outcomes.toSorted((a, b) => a.localeCompare(b))).toEqual([...Array(18).fill("LIMIT_REACHED"), "OK", "OK"])
})

describePostgres("while the writer is held up", () => {
  /** Holds the writer's lock as a backup tool might, and is busy enough not to be taken for a frozen replica. */
  const holdLock = async (site) => {
    const sql = new Bun.SQL(site.database, { max: 1 })
    await sql.unsafe("begin; select from site for update")
    const busy = setInterval(() => void sql`select`.catch(() => {}), 200)
    return () => (clearInterval(busy), sql.close())
  }

  test.each([
    ["many", () => batchOf(limits.batchSize, { held: true }), 13],
    ["large", () => largestBatch({ held: true }), 13],
  ])("%s new tasks are turned away with a retry delay, and feedback gets through", async (_, batch, count) => {
    await using site = await startCappedSite({}, { store: "postgres" })
    const task = await site.reaches(await site.create(), "ISSUED")
    const release = await holdLock(site)

    // The refusal cannot have waited for the writer, which has not moved.
    const refusals = []
    const creates = []
    await eventually(() => {
      if (refusals.length === 0 && creates.length < 3 * count)
        creates.push(
          site.rpc.batchCreateTasks(batch()).catch((error) => error.reason === "OVERLOADED" && refusals.push(error)),
        )
      return refusals.length > 0
    })
    expect(refusals[0]).toMatchObject({ code: "RESOURCE_EXHAUSTED", retryAfterMs: 500 })
    const feedback = outcome(site.feedback(task, "EXECUTING"))
    const response = await site.post("BatchCreateTasks", batch())
    expect([response.status, response.headers.get("retry-after")]).toEqual([429, "1"])

    await release()
    expect(await feedback).toBe("OK")
    await Promise.all(creates)
    await site.rpc.batchCreateTasks(batch())
  })
})
