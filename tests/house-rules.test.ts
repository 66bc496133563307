import { expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { dirname, join, relative } from "node:path"

const root = join(import.meta.dir, "..")
const transpiler = new Bun.Transpiler({ loader: "ts" })

/** Every source file under a folder, with what it imports: packages by name, files from the root. Types count too. */
const sourcesOf = (folder: string) => {
  const files = [...new Bun.Glob(`${folder}/**/*.ts`).scanSync(root)].filter(
    (file) => !/\.(test|fixture|types)\.ts$|node_modules/.test(file),
  )
  expect(files).not.toBeEmpty()
  return files.map((file) => {
    const text = readFileSync(join(root, file), "utf8").replace(/^#!.*/, "")
    const named = [...text.matchAll(/^(?:import|export|\})[^"\n]* from "(.+)"/gm)].map(([, path]) => path)
    const paths = [...named, ...transpiler.scanImports(text).map(({ path }) => path)]
    return {
      file,
      text,
      imports: paths.map((path) => (path.startsWith(".") ? relative(root, join(root, dirname(file), path)) : path)),
    }
  })
}

const offences = (folder: string, isForbidden: (path: string) => boolean) =>
  sourcesOf(folder).flatMap(({ file, imports }) => imports.filter(isForbidden).map((path) => `${file} imports ${path}`))

test("the task service imports no owner, no simulator and nothing of theirs", () => {
  const theirs = /^(@nl-task|services|packages)\/(lms|wms|fleet-sim|demo|execute|servers)\b/
  expect(offences("services/task/src", (path) => theirs.test(path))).toEqual([])
})

test("packages import no service, but for the build, which bundles them and which nothing imports", () => {
  const isService = (path: string) => /^services\/|^@nl-task\/(task|lms|wms|fleet-sim|demo|console)\b/.test(path)
  const isBuild = (text: string) => /^(packages|@nl-task)\/release\b/.test(text)
  const found = [...offences("packages/*/src", isService), ...offences("{packages,services}/*/src", isBuild)]
  expect(found.filter((offence) => !isBuild(offence))).toEqual([])
})

test("the lifecycle is pure", () => {
  const folder = "services/task/src/lifecycle"
  expect(
    offences(folder, (path) => !path.startsWith(folder) && !["effect", "@nl-task/contracts"].includes(path)),
  ).toEqual([])
  const impure = /Date\.now|new Date\(\)|Math\.random|performance\.|\bEffect\.|\bawait\b(?! its)|\bprocess\./
  expect(
    sourcesOf(folder)
      .filter(({ text }) => impure.test(text))
      .map(({ file }) => file),
  ).toEqual([])
})

test("data flows from the API through the engine to the store, never back", () => {
  const above = {
    store: /\/(api|engine|dispatch|callback|cli)\//,
    engine: /\/(api|cli)\//,
    dispatch: /\/(api|engine|store)\//,
    callback: /\/(api|engine|store)\//,
  }
  for (const [layer, forbidden] of Object.entries(above)) {
    expect(
      offences(`services/task/src/${layer}`, (path) => path.startsWith("services/") && forbidden.test(path)),
    ).toEqual([])
  }
})
