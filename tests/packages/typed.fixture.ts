// Compiled against the tarballs. A type that had decayed to `any` would leave one of these errors unmet.
import { Task } from "@nl-task/contracts"
import type { Callback, MqOptions } from "@nl-task/execute"

// @ts-expect-error
export const bizId: Callback["bizId"] = 1
// @ts-expect-error
export const pulsar: MqOptions["pulsar"] = { url: 1 }
// @ts-expect-error
export const taskService: MqOptions["taskService"] = { target: 1 }
// @ts-expect-error
export const status: Task["status"] = "DONE"

console.log(Task.decode(Task.encode(Task.create({ vehicleCode: "托盘" })).finish()).vehicleCode)
