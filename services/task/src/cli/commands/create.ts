import { type CreateTaskRequest, CreateTaskResponse, Task } from "@nl-task/contracts"
import { RpcError } from "@nl-task/grpc"
import { Effect, Record, Result } from "effect"
import { Command, Flag } from "effect/cli"
import { type ClientFlags, clientFlags, withService } from "../connection.ts"
import { batchesOf, jsonOf, readRequests, requestOf } from "../create-requests.ts"
import { described } from "../describe.ts"
import { usage } from "../failure.ts"
import { maybe, priority, text, time, toggle } from "../flags.ts"
import { jsonLine, note, progress, report } from "../output.ts"
import { counted, makeTable, statusText } from "../text.ts"

/** By the fields of CreateTaskRequest: the flag, what stands for its value, and its help. */
const required = {
  ownerService: ["owner", "NAME", "The owner, which is called back"],
  bizType: ["biz-type", "TYPE", "The owner's type of business"],
  bizId: ["biz-id", "ID", "The owner's id for it"],
  handlerCode: ["handler", "CODE", "The owner's handler"],
  externalSystem: ["system", "NAME", "The external system that makes the move"],
  startPointCode: ["from", "POINT", "The start point"],
  endPointCode: ["to", "POINT", "The end point"],
  vehicleCode: ["carrier", "CODE", "The pallet or tote"],
} as const

const fields = {
  ...Record.map(required, ([name, metavar, help]) => maybe(text(name, metavar, `${help} (needed without --file)`))),
  requestId: maybe(text("request-id", "ID", "Makes a repeat of the command give the same task")),
  externalTaskType: maybe(text("task-type", "TYPE", "The external system's own task type")),
  priority: maybe(priority),
  requestPayload: maybe(text("request-payload", "JSON", "An object that comes back in callbacks")),
  dispatchPayload: maybe(text("dispatch-payload", "JSON", "An object for the external system")),
  held: toggle("held", 'Keep it until "nl-task issue"'),
  notBefore: maybe(time("not-before", "The earliest time of dispatch")),
  predecessorId: maybe(text("predecessor-id", "ID", "A task that must finish first")),
  predecessorRequestId: maybe(text("predecessor-request-id", "ID", "The same, by its request id")),
  startAfter: Flag.ChoiceWithValue("start-after", [
    ["finished", "START_AFTER_FINISHED"],
    ["physical-finish", "START_AFTER_PHYSICAL_FINISH"],
  ] as const).pipe(Flag.withDescription("Start once the predecessor is booked (default), or delivered"), maybe),
}
type Fields = Command.Command.Config.Infer<typeof fields>

const requestOfFlags = (given: Fields) =>
  Result.gen(function* () {
    const missing = Record.toEntries(required).flatMap(([field, [flag]]) => (given[field] ? [] : `--${flag}`))
    if (missing.length > 0) return yield* Result.fail(usage(`A task needs ${missing.join(", ")}; or give --file`))
    const payload = (flag: string, value?: string) => (value ? jsonOf(Buffer.from(value), flag) : Result.succeed(null))
    const json = {
      ...Record.map(given, (value) => (value instanceof Date ? value.toISOString() : (value ?? null))),
      requestPayload: yield* payload("--request-payload", given.requestPayload),
      dispatchPayload: yield* payload("--dispatch-payload", given.dispatchPayload),
    }
    return [yield* requestOf(json, "The flags")]
  })

/** The service counts within a batch, from 0. A person counts within the file, from 1. */
const inFile = (error: RpcError, done: number, total: number) => {
  const message = error.message.replace(/requests\[(\d+)\](?:\.|: )/g, (_, index: string) =>
    total > 1 ? `Task ${done + Number(index) + 1} of the file: ` : "",
  )
  return new RpcError({ code: error.code, reason: error.reason, message })
}

const createAll = (client: ClientFlags, requests: ReadonlyArray<CreateTaskRequest>) =>
  withService(
    client,
    Effect.fnUntraced(function* (service) {
      const rows = makeTable(["TASK", "ID", "STATUS", "CARRIER", "RESULT"])
      const rowOf = ({ task = Task.create(), replayed }: CreateTaskResponse) => [
        task.taskNo,
        task.id,
        statusText(task.status),
        task.vehicleCode,
        replayed ? "existed already" : "created",
      ]
      let done = 0
      let existed = 0
      for (const batch of batchesOf(requests)) {
        if (done > 0) yield* progress(`${done} of ${requests.length} tasks`)
        const { results } = yield* service.batchCreateTasks({ requests: batch }).pipe(
          Effect.mapError((error) => inFile(error, done, requests.length)),
          Effect.onError(() => (done > 0 ? note(`The first ${done} tasks of the file are stored.`) : Effect.void)),
        )
        done += results.length
        existed += results.filter(({ replayed }) => replayed).length
        yield* report(
          client.json ? results.map((result) => jsonLine(CreateTaskResponse.toJSON(result))) : rows(results.map(rowOf)),
        )
      }
      if (done > 1) yield* note(`${counted(done - existed, "task")} created, ${existed} existed already`)
    }),
  )

export const create = Command.make(
  "create",
  {
    file: maybe(Flag.withAlias(text("file", "FILE", "JSON with one task or a list, or .jsonl; - is stdin"), "f")),
    given: fields,
    client: clientFlags,
  },
  Effect.fnUntraced(function* ({ file, given, client }) {
    if (file && Object.values(given).some((value) => value !== undefined && value !== false)) {
      return yield* usage("Give either --file or a task's flags; the flags do not change a file's tasks")
    }
    yield* createAll(client, yield* file ? readRequests(file) : Effect.fromResult(requestOfFlags(given)))
  }),
).pipe(
  described("Create a task from flags, or many from a file", {
    details: "A file is sent in batches of up to 1,000, each all or nothing.",
    examples: {
      "One move":
        "create --owner LMS --biz-type TWO_IN --biz-id 1000001 --handler LMS_TWO_IN_TASK --system ACS --carrier P001 --from IN_001 --to A01_01_01",
      "A wave": "create --file wave.json",
    },
  }),
)
