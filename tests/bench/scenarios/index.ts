import { blocked, caps } from "./admission.ts"
import { batch } from "./batch.ts"
import { cancel } from "./cancel.ts"
import { channels } from "./channels.ts"
import { cli, exportTasks } from "./cli.ts"
import { drain } from "./drain.ts"
import { large } from "./large.ts"
import { latency } from "./latency.ts"
import { lifecycle } from "./lifecycle.ts"
import { mapped } from "./mapped.ts"
import { peers } from "./peers.ts"
import { replicas } from "./replicas.ts"
import { watch } from "./watch.ts"

export const scenarios = {
  lifecycle,
  peers,
  channels,
  batch,
  large,
  blocked,
  caps,
  latency,
  cancel,
  mapped,
  watch,
  drain,
  replicas,
  cli,
  export: exportTasks,
}
