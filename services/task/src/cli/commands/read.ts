import { GetTaskRequest, limits, ListTaskEventsRequest, Task, TaskEvent } from "@nl-task/contracts"
import { Effect, Stream } from "effect"
import { Command } from "effect/cli"
import { clientFlags, type Service, withService } from "../connection.ts"
import { described } from "../describe.ts"
import { count, maybe, toggle } from "../flags.ts"
import { jsonLine, note, print } from "../output.ts"
import { pages } from "../pages.ts"
import { filterFlags, filterOf, optionalTask, taskArgument, type TaskName } from "../selection.ts"
import { eventHeader, eventRow, taskChoices, taskDetails, taskHeader, taskRow } from "../task-view.ts"
import { makeTable, sections, table } from "../text.ts"

export const list = Command.make(
  "list",
  {
    filter: filterFlags,
    limit: maybe(count("limit", "At most this many (default 50)")),
    all: toggle("all", "Every task that matches"),
    client: clientFlags,
  },
  ({ filter, all, limit = all ? Infinity : 50, client }) =>
    withService(
      client,
      Effect.fnUntraced(function* (service) {
        const rows = makeTable(taskHeader)
        let found = 0
        // One more than is shown, which tells whether any were left out.
        const pageSize = Math.min(limit + 1, limits.pageSize)
        yield* Stream.runForEachWhile(
          pages((pageToken) => service.listTasks({ filter: filterOf(filter), pageSize, pageToken })),
          ({ tasks }) => {
            const shown = tasks.slice(0, limit - found)
            found += tasks.length
            const lines = client.json ? shown.map((task) => jsonLine(Task.toJSON(task))) : rows(shown.map(taskRow))
            return Effect.as(print(lines), found <= limit)
          },
        )
        if (found === 0) yield* note("No task matches.")
        if (found > limit) yield* note(`These are the newest ${limit}. For more, use --limit or --all.`)
      }),
    ),
).pipe(
  described("List tasks, newest first", {
    details: "Every filter that is given must match.",
    examples: {
      "What needs a person": "list --attention",
      "Open tasks of one owner that are ten minutes old": "list --status open --owner LMS --min-age 10m",
      "All tasks of a carrier, for a script": "list --carrier P001 --all --json",
    },
  }),
)

const historyOf = (service: Service, task: TaskName | undefined) =>
  pages((pageToken) =>
    service.listTaskEvents(ListTaskEventsRequest.fromPartial({ ...task, site: !task, pageToken })),
  ).pipe(Stream.map(({ events }) => events))

export const show = Command.make("show", { task: taskArgument, client: clientFlags }, ({ task: name, client }) =>
  withService(
    client,
    Effect.fnUntraced(function* (service) {
      const { task = Task.create() } = yield* service.getTask(GetTaskRequest.fromPartial(name))
      const events = (yield* Stream.runCollect(historyOf(service, name))).flat()
      yield* print(
        client.json
          ? [jsonLine({ task: Task.toJSON(task), events: events.map((event) => TaskEvent.toJSON(event)) })]
          : sections(taskDetails(task), taskChoices(task), table(eventHeader, events.map(eventRow))),
      )
    }),
  ),
).pipe(
  described("Show a task: its state, why it waits, what you can do, and its timeline", {
    examples: { "By its number": "show T202607130001", "With the raw messages": "show T202607130001 --json" },
  }),
)

export const history = Command.make("history", { task: optionalTask, client: clientFlags }, ({ task, client }) =>
  withService(client, (service) => {
    const rows = makeTable(eventHeader)
    return Stream.runForEach(historyOf(service, task), (events) =>
      print(client.json ? events.map((event) => jsonLine(TaskEvent.toJSON(event))) : rows(events.map(eventRow))),
    )
  }),
).pipe(
  described("Show the site's history of pauses, restores and dismissed notices, or a task's", {
    examples: { "Who paused the site": "history", "One task's events": "history T202607130001 --json" },
  }),
)
