// What npm runs in its clone when it installs nl-task from a git URL. The README says how it gets here.
import { buildScript } from "./program.ts"
import { root } from "./root.ts"

await buildScript(root)
