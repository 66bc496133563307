import {
  type BatchCreateTasksRequest,
  CancelTaskRequest,
  CreateTaskRequest,
  type Task,
  TaskStatus,
} from "@nl-task/contracts"
import { Console, Effect } from "effect"
import { audit, readRecords } from "./audit.ts"
import { firstRequest, openFirstInbound } from "./first-inbound.ts"
import { DemoError } from "./json-api.ts"
import { printBooks, printHeading, printTimeline } from "./print.ts"
import type { Site } from "./site.ts"
import { awaitTasks, createTasks } from "./tasks.ts"

export const storyPace = { stepMs: 60, backOffMs: 100 }

const reach = (site: Site, tasks: ReadonlyArray<Task>, status: TaskStatus) =>
  awaitTasks(site, tasks, status, (task) => task.status === status)

const endAs = (site: Site, tasks: ReadonlyArray<Task>, status: TaskStatus) =>
  Effect.andThen(
    reach(site, tasks, status),
    Effect.forEach(tasks, (task) => printTimeline(site, task)),
  )

const finish = Effect.fnUntraced(function* (site: Site) {
  yield* printHeading("1. A finish: the ACS puts a pallet away, and the LMS books it")
  const { task } = yield* site.api.createTask(CreateTaskRequest.fromJSON(firstRequest))
  yield* endAs(site, task ? [task] : [], TaskStatus.FINISHED)
})

const cancel = Effect.fnUntraced(function* (site: Site, order: BatchCreateTasksRequest) {
  yield* printHeading("2. A cancel: an order that waits for an AGV is called off, and the WMS releases the stock")
  // The fleet stands still, so that the cancel always comes before a robot takes the order.
  yield* site.simulator.configure("AGV", { stepMs: 0 })
  const tasks = yield* createTasks(site, order)
  yield* reach(site, tasks, TaskStatus.ISSUED)
  for (const { id } of tasks) {
    yield* site.api.cancelTask(CancelTaskRequest.create({ taskId: id, reason: "The customer withdrew the order" }))
  }
  yield* endAs(site, tasks, TaskStatus.CANCELLED)
})

const recover = Effect.fnUntraced(function* (site: Site, order: BatchCreateTasksRequest) {
  yield* printHeading("3. An owner that fails: the task waits until the WMS has recovered and shipped the stock")
  yield* site.wms.setFailing(true)
  const tasks = yield* createTasks(site, order)
  yield* awaitTasks(site, tasks, "refused twice", ({ callbackRetryCount }) => callbackRetryCount >= 2)
  yield* site.wms.setFailing(false)
  yield* endAs(site, tasks, TaskStatus.FINISHED)
})

/** A finish, a cancel, and an owner that fails and recovers. Fails unless the books are right afterwards. */
export const tellStory = Effect.fnUntraced(function* (site: Site) {
  yield* openFirstInbound(site)
  yield* site.stock([
    { pallet: "P101", sku: "BOLT-M8", quantity: 40, point: "B01_01_01" },
    { pallet: "P102", sku: "BOLT-M8", quantity: 25, point: "B01_01_02" },
  ])
  const withdrawn = yield* site.wms.open([{ bizId: "2000001", pallet: "P101", to: "OUT_001", system: "AGV" }])
  const shipped = yield* site.wms.open([{ bizId: "2000002", pallet: "P102", to: "OUT_002", system: "WCS" }])
  yield* printHeading("The books before")
  yield* printBooks(site)

  yield* finish(site)
  yield* cancel(site, withdrawn)
  yield* recover(site, shipped)

  yield* printHeading("The books after")
  yield* printBooks(site)
  const faults = audit(yield* readRecords(site))
  if (faults.length > 0) return yield* new DemoError({ message: ["The books are wrong:", ...faults].join("\n  ") })
  yield* printHeading("The books are right")
  yield* Console.log("  Each outcome was booked once, and each pallet is booked where the vehicles left it.")
})
