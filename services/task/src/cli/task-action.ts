import { Task } from "@nl-task/contracts"
import type { RpcError } from "@nl-task/grpc"
import { Effect } from "effect"
import { type ClientFlags, type Service, withService } from "./connection.ts"
import { jsonLine, report } from "./output.ts"
import { taskSummary } from "./task-view.ts"

/** Makes a call about one task, and prints where the task stands after it. */
export const actOnTask = (
  client: ClientFlags,
  call: (service: Service) => Effect.Effect<{ readonly task?: Task | undefined }, RpcError>,
) =>
  withService(client, call).pipe(
    Effect.tap(({ task }) =>
      report(client.json ? [jsonLine({ task: task && Task.toJSON(task) })] : task ? taskSummary(task) : ["Done"]),
    ),
  )
