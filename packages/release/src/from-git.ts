// What npm runs in its clone when it installs nl-task from a git URL. The README says how it gets here.
import { buildScript, programConfig } from "./program.ts"
import { root } from "./root.ts"

await buildScript(await programConfig(), root)
