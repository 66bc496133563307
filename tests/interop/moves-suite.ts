import { beforeAll, describe, expect, test } from "bun:test"
import { limits } from "@nl-task/contracts"
import { failure } from "../service/stores.ts"
import { eventually, suiteScope, unique } from "../support/index.ts"
import { converse, type Env } from "./shell.ts"
import { type Example, longNote, ownerName, tokens } from "./site.ts"

/** What every client does when it calls nl-task. */
export const movesSuite = (example: Example, command: string, env: Env = {}) =>
  describe("as a client", () => {
    const scope = suiteScope()
    let moves: Awaited<ReturnType<typeof converse>>
    beforeAll(async () => {
      const settings = { NL_OWNER_NAME: ownerName, NL_TASK_TARGET: example.site.grpc, NL_TASK_TOKEN: tokens.owner }
      moves = await converse(scope, command, { ...env, ...settings })
    })

    const create = async (order: string, note = "") => {
      await moves.say([order, unique("托盘"), unique("IN_"), unique("立库-"), note].join(","))
      const said = await moves.hear()
      expect(said).toMatch(/^created T\d+$/)
      const { task } = await example.site.call("GetTask", { taskNo: said.slice("created ".length) })
      return example.site.reaches(task, "ISSUED")
    }

    const finish = async (task, note = "") => {
      await example.site.feedback(task, "FINISHED")
      expect(await moves.hear()).toBe(`TASK_STATUS_FINISHED at ${task.endPointCode}: ${note}`)
    }

    test("creates a task far past 64 KiB, follows it, and reads it back", async () => {
      await finish(await create(unique("入库单"), longNote), longNote)
    })

    test("reads ErrorInfo and BadRequest", async () => {
      await moves.say(`${unique("B")},,IN_001`)
      expect(await moves.hear()).toStartWith("INVALID_FIELD: ")
      expect([await moves.hear(), await moves.hear()].toSorted()).toEqual([
        "  end_point_code: is required",
        "  vehicle_code: is required",
      ])
    })

    test("reads the longest Chinese error text", async () => {
      const order = unique("B").padEnd(limits.codeLength, "单")
      const task = await create(order)
      await finish(task)
      await moves.say(`${order},P001,IN_001,A01_01_01`)
      expect(await moves.hear()).toStartWith(`REQUEST_ID_REUSED: request_id ${order} made task ${task.taskNo}`)
      expect(await moves.hear()).toStartWith(`  request_id: request_id ${order.slice(0, 30)}`)
    })

    test("a stream that it cancels gives its place back, while its connection lives on", async () => {
      const stop = new AbortController()
      using _ = { [Symbol.dispose]: () => stop.abort() }
      const watch = async () => {
        const response = await example.site.post(
          "WatchTasks",
          { filter: { bizId: "none" } },
          { signal: stop.signal, token: tokens.operator },
        )
        const { value } = await response.body.getReader().read()
        const { error } = JSON.parse(Buffer.from(value).toString())
        if (error) throw new Error(error.message)
      }
      const task = await create(unique("B"))
      await Promise.all(Array.from({ length: limits.watchers - 1 }, () => eventually(watch)))
      expect((await failure(watch())).message).toContain("watchers already")

      await finish(task)
      await eventually(watch)
    })
  })
