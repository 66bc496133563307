import { copyFileSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { license, version } from "../../../package.json"
import { root } from "./root.ts"

type Names = Readonly<Record<string, string>>

/** What the build reads or writes of a package.json. */
export interface Manifest {
  readonly name: string
  readonly description: string
  readonly bin?: Names
  readonly engines?: Names
  readonly exports?: Names
  readonly dependencies?: Names
  readonly optionalDependencies?: Names
  readonly peerDependencies?: Names
  readonly peerDependenciesMeta?: Readonly<Record<string, { readonly optional: boolean }>>
}

/** The folder under packages/. */
export const workspaceOf = (name: string): string => name.replace("@nl-task/", "")

export const manifestOf = (name: string): Manifest =>
  JSON.parse(readFileSync(join(root, "packages", workspaceOf(name), "package.json"), "utf8"))

/** Packs a folder as NAME-VERSION.tgz in `destination`. */
export const pack = async (folder: string, manifest: Manifest, destination: string): Promise<void> => {
  const json = JSON.stringify({ ...manifest, version, license, type: "module" }, null, 2)
  await Bun.write(join(folder, "package.json"), `${json}\n`)
  copyFileSync(join(root, "LICENSE"), join(folder, "LICENSE"))
  await Bun.$`bun pm pack --quiet --destination ${destination}`.cwd(folder).quiet()
}
