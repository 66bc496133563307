import { readdirSync, readFileSync } from "node:fs"
import { join, resolve } from "node:path"

export const noticesFile = "THIRD-PARTY-NOTICES.txt"

const preface = `nl-task bundles the packages below, each under its own licence.
The executable also holds Bun ${Bun.version}. Its licence, and those of the libraries in it, are at
https://github.com/oven-sh/bun/blob/main/LICENSE.md`

const packageFolderOf = (input: string) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(resolve(input))?.[0] ?? []

const noticeOf = (folder: string) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"))
  const named = (pattern: RegExp) => readdirSync(folder).filter((file) => pattern.test(file))
  const files = named(/^(licen[cs]e|notice|copying)/i).sort()
  if (!license && files.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled`)
  // Some, such as pg-types, keep their licence in the README.
  const texts = (files.length > 0 ? files : named(/^readme\.md$/i)).map((file) =>
    readFileSync(join(folder, file), "utf8").trim(),
  )
  return [`${name} ${version} (${license ?? "see below"})`, ...texts].join("\n\n")
}

/** The licence of every package that these builds read. They must have been made with `metafile`. */
export const noticesOf = (...builds: ReadonlyArray<Bun.BuildOutput>): string => {
  const folders = new Set(
    builds.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})).flatMap(packageFolderOf),
  )
  const notices = new Set([...folders].map(noticeOf).sort())
  return `${[preface, ...notices].join(`\n\n${"=".repeat(80)}\n`)}\n`
}
