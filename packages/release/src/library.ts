import { cpSync, readFileSync, writeFileSync } from "node:fs"
import { dirname, join, relative } from "node:path"
import { Record } from "effect"
import { type Manifest, manifestOf, workspaceOf } from "./manifest.ts"
import { root } from "./root.ts"

/** The owner passes its own Kysely and Effects in, so there must be one copy of each. */
const peers = ["effect", "kysely"]

const isOurs = (name: string) => name.startsWith("@nl-task/")

/** A package, and the others of ours that it needs. */
const familyOf = (name: string): ReadonlyArray<string> => [
  ...new Set([
    name,
    ...Object.keys(manifestOf(name).dependencies ?? {})
      .filter(isOurs)
      .flatMap(familyOf),
  ]),
]

/** Where a module's JavaScript is in the package: "@nl-task/contracts/standard" at "lib/contracts/src/standard.js". */
const builtPath = (name: string, source: string) => join("lib", workspaceOf(name), source.replace(/\.ts$/, ".js"))

/** Turns imports of our packages, none of which is in a registry, into imports of the copies in lib/. */
const linkFamily = (folder: string) => {
  for (const file of new Bun.Glob("lib/**/*.{js,ts}").scanSync(folder)) {
    const linked = readFileSync(join(folder, file), "utf8").replace(
      /(from |import\()"(@nl-task\/[\w-]+)([^"]*)"/g,
      (_, keyword: string, name: string, subpath: string) =>
        `${keyword}"./${relative(dirname(file), builtPath(name, manifestOf(name).exports?.[`.${subpath}`] ?? subpath))}"`,
    )
    writeFileSync(join(folder, file), linked)
  }
}

/**
 * Writes a package of packages/ as JavaScript with types, with those of ours that it needs inside, and gives its
 * manifest. `files` are copied in: by their place in the package, their place in the repository.
 */
export const buildLibrary = async (
  name: string,
  folder: string,
  files: Readonly<Record<string, string>>,
): Promise<Manifest> => {
  const { description, exports = {} } = manifestOf(name)
  const sources = Record.filter(exports, (path) => path.endsWith(".ts"))
  const family = familyOf(name)
  const entries = family.flatMap((member) =>
    Object.values(manifestOf(member).exports ?? {})
      .filter((path) => path.endsWith(".ts"))
      .map((path) => join(root, "packages", workspaceOf(member), path)),
  )
  const flags = `--ignoreConfig --declaration --strict --skipLibCheck --target es2023 --lib esnext --types bun-types
    --module preserve --rewriteRelativeImportExtensions --rootDir packages`.split(/\s+/)
  await Bun.$`bun run tsc ${flags} --outDir ${join(folder, "lib")} ${entries}`.cwd(root)
  linkFamily(folder)
  for (const [to, from] of Object.entries(files)) cpSync(join(root, from), join(folder, to), { recursive: true })

  const all = (kind: "dependencies" | "optionalDependencies"): Record<string, string> =>
    Object.assign({}, ...family.map((member) => manifestOf(member)[kind]))
  const optional = all("optionalDependencies")
  const required = Record.filter(all("dependencies"), (_, dependency) => !isOurs(dependency))
  const shared = Record.filter(required, (_, dependency) => peers.includes(dependency))
  return {
    name,
    description,
    exports: {
      ...Record.map(sources, (source) => `./${builtPath(name, source)}`),
      ...Record.fromIterableWith(Object.keys(files), (to) => [`./${to}/*`, `./${to}/*`]),
    },
    dependencies: Record.difference(required, shared),
    peerDependencies: Record.map({ ...shared, ...optional }, (version) => `^${version}`),
    // As a peer it is not installed unasked, and its install script needs the internet.
    peerDependenciesMeta: Record.map(optional, () => ({ optional: true })),
  }
}
