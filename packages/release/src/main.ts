// `bun run build [FOLDER]`: writes the executable and the three tarballs, to dist/ unless another folder is named.
import { copyFileSync, mkdtempDisposableSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { bin, description, engines, name } from "../../../package.json"
import { buildLibrary } from "./library.ts"
import { pack } from "./manifest.ts"
import { buildExecutable, buildScript } from "./program.ts"
import { root } from "./root.ts"

const dist = resolve(process.argv[2] ?? join(root, "dist"))
using stage = mkdtempDisposableSync(join(tmpdir(), "nl-task-build-"))

const libraries = {
  "@nl-task/contracts": { proto: "proto" },
  "@nl-task/execute": { sql: "packages/execute/sql" },
}

await buildExecutable(join(dist, "nl-task"))
copyFileSync(join(root, "LICENSE"), join(dist, "LICENSE"))

// The same package as an install from git makes.
const cli = join(stage.path, name)
await buildScript(cli)
await pack(cli, { name, description, bin, engines }, dist)

for (const [library, files] of Object.entries(libraries)) {
  const folder = join(stage.path, library)
  await pack(folder, await buildLibrary(library, folder, files), dist)
}
console.log(`Built the executable and three tarballs in ${dist}`)
