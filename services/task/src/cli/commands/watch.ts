import { WatchTasksResponse } from "@nl-task/contracts"
import { type Code, RpcError } from "@nl-task/grpc"
import { Effect, Schedule, Stream } from "effect"
import { Command } from "effect/cli"
import { clientFlags, withService } from "../connection.ts"
import { described } from "../describe.ts"
import { count, maybe, text } from "../flags.ts"
import { jsonLine, note, print } from "../output.ts"
import { filterFlags, filterOf, isNamed, optionalTask, searchFor } from "../selection.ts"
import { eventHeader, eventRow } from "../task-view.ts"
import { makeTable } from "../text.ts"

/** The service speaks every ten seconds, so a link that is silent for this long hangs. */
const silenceMs = 30_000

/** Calling again would get the same answer. */
const lasting: ReadonlyArray<Code> = ["INVALID_ARGUMENT", "UNAUTHENTICATED", "PERMISSION_DENIED", "UNIMPLEMENTED"]

const broken = (message: string) => Stream.fail(new RpcError({ code: "UNAVAILABLE", reason: undefined, message }))

export const watch = Command.make(
  "watch",
  {
    task: optionalTask,
    filter: filterFlags,
    start: maybe(text("cursor", "CURSOR", "Go on after this cursor; 0 is the oldest event (default now)")),
    most: maybe(count("count", "End after this many events")),
    client: clientFlags,
  },
  ({ task, filter: flags, start = "", most = Infinity, client }) =>
    withService(client, (service) => {
      const filter = filterOf({ ...flags, ...(task && searchFor(task)) })
      const rows = makeTable(["TASK", ...eventHeader])
      let cursor = start
      let link: "new" | "up" | "down" = "new"
      let shown = 0

      const show = Effect.fnUntraced(function* (message: WatchTasksResponse) {
        if (link !== "up") yield* note(link === "new" ? "Watching. Ctrl-C ends it." : "Connected again.")
        link = "up"
        if (message.event && isNamed(task, message.event.taskId, message.task?.taskNo ?? "")) {
          const row = [message.task?.taskNo ?? "", ...eventRow(message.event)]
          yield* print(client.json ? [jsonLine(WatchTasksResponse.toJSON(message))] : rows([row]))
          shown++
        }
        cursor = message.cursor
        return shown < most
      })

      // A first call that fails is more likely a wrong address than an outage.
      const mayResume = (error: unknown) =>
        Effect.gen(function* () {
          if (!(error instanceof RpcError) || link === "new" || lasting.includes(error.code)) return false
          if (link === "up") yield* note(`The connection broke (${error.message}). Resuming after cursor ${cursor}…`)
          link = "down"
          return true
        })

      return Stream.suspend(() => service.watchTasks({ filter, cursor })).pipe(
        Stream.timeoutOrElse({ duration: silenceMs, orElse: () => broken("the service has gone silent") }),
        Stream.concat(broken("the service ended the stream")),
        Stream.runForEachWhile(show),
        Effect.retry({ while: mayResume, schedule: Schedule.spaced("500 millis") }),
        Effect.onInterrupt(() => (cursor ? note(`To go on from here, use --cursor ${cursor}`) : Effect.void)),
      )
    }),
).pipe(
  described("Follow events as they happen", {
    details: "After a broken connection it goes on where it was, with no gap and no repeat.",
    examples: {
      "Every task that is parked from now on": "watch --status failed",
      "One task from its beginning, for a script": "watch T202607130001 --cursor 0 --json",
    },
  }),
)
