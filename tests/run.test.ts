import { expect, test } from "bun:test"
import { join } from "node:path"
import { temporaryFolder } from "./support/index.ts"

const suite = `
import { test } from "bun:test"
import { describeWith } from ${JSON.stringify(join(import.meta.dir, "support/suites.ts"))}
test("passes", () => {})
describeWith(["no-such-program"], "a suite", () => test.each([1, 2])("case %d", () => {}))
`

const run = async (CI) => {
  await using folder = await temporaryFolder()
  const file = join(folder.path, "sample.test.ts")
  await Bun.write(file, suite)
  const { stdout, exitCode } = await Bun.$`${process.execPath} ${import.meta.dir}/run.ts ${file}`
    .env({ ...process.env, CI })
    .nothrow()
    .quiet()
  return { lines: stdout.toString().trim().split("\n"), exitCode }
}

test.concurrent("a run ends with each skipped suite, its reason and the counts", async () => {
  const { lines, exitCode } = await run("")
  expect(lines.at(-2)).toMatch(/^Skipped 2 in .*sample.test.ts: a suite \[no-such-program was not found: install/)
  expect([lines.at(-1), exitCode]).toEqual(["1 passed, 0 failed, 2 skipped", 0])
})

test.concurrent("in CI a missing program fails the run", async () => {
  const { lines, exitCode } = await run("true")
  expect([lines.at(-1), exitCode]).toEqual(["1 passed, 1 failed, 0 skipped", 1])
})
