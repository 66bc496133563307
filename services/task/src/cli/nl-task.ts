import { Command } from "effect/cli"
import { backup, restore } from "./commands/backup.ts"
import { acknowledge, cancel, retry } from "./commands/bulk.ts"
import { resolveCallback, retryCallbacks } from "./commands/callbacks.ts"
import { create } from "./commands/create.ts"
import { demo } from "./commands/demo.ts"
import { forceCancel, forceFinish, releaseCarrier } from "./commands/force.ts"
import { overview } from "./commands/overview.ts"
import { pause, resume } from "./commands/pause.ts"
import { history, list, show } from "./commands/read.ts"
import { exportTasks, purge } from "./commands/retention.ts"
import { serve } from "./commands/serve.ts"
import { check, init } from "./commands/setup.ts"
import { answer, changeDestination, issue, setPriority } from "./commands/steer.ts"
import { watch } from "./commands/watch.ts"
import { described } from "./describe.ts"

export const nlTask = Command.make("nl-task").pipe(
  Command.withSubcommands([
    { group: "Run", commands: [serve, demo, init, check] },
    { group: "Look", commands: [overview, list, show, history, watch] },
    { group: "Steer", commands: [create, issue, cancel, changeDestination, setPriority, pause, resume] },
    {
      group: "Get unstuck",
      commands: [retry, forceFinish, forceCancel, retryCallbacks, resolveCallback, answer, releaseCarrier, acknowledge],
    },
    { group: "Keep the data", commands: [backup, restore, exportTasks, purge] },
  ]),
  described("The transport-task service of a warehouse", {
    details:
      "Exit codes: 0 done, 1 refused or failed, 2 bad usage or input, 3 no such task, 4 unavailable, " +
      "5 not allowed, 6 recorded but not complete.",
    examples: { "What is stuck": "overview --config nl-task.yaml", "A command's flags and examples": "cancel --help" },
  }),
)
