import { CancelTaskRequest, TransportTaskServiceService } from "@nl-task/contracts"
import { Effect } from "effect"
import { nlTask } from "../contenders/nl-task.ts"
import { type Scenario, variants } from "./scenario.ts"

const { path, requestSerialize } = TransportTaskServiceService.cancelTask

export const cancel: Scenario = {
  about: "lifecycles that are cancelled after their dispatch",
  run: variants("Cancelling", (options, store) => [
    nlTask("finished", options, { store }),
    nlTask("cancelled", options, { store, systems: { ACS: { "cancel-reply": "final" } } }, ({ send, countOf }) =>
      Effect.succeed({
        finish: (taskId) => send(path, requestSerialize(CancelTaskRequest.fromPartial({ taskId }))),
        finalCount: () => countOf("CANCELLED"),
      }),
    ),
  ]),
}
