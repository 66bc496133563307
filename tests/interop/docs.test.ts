import { expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { callbackTopic, TaskStatus } from "@nl-task/contracts"
import { repositoryRoot } from "@nl-task/servers"
import { Effect } from "effect"
import { parseSettings } from "../../services/task/src/config/load.ts"
import { commands } from "./commands.ts"

const read = (path: string) => readFileSync(join(repositoryRoot, "docs", path), "utf8")
const languages = read("other-languages.md")
const spring = read("from-spring.md")

/** Each block of code, with the target of the last link before it. */
const blocksOf = (page: string, ...kinds: Array<string>) =>
  [...page.matchAll(/^```(\w+)\n(.*?)\n```$/gms)]
    .filter(([, kind]) => kinds.includes(kind))
    .map(({ 2: code, index }) => ({ code, link: [...page.slice(0, index).matchAll(/\]\((.*?)\)/g)].at(-1)[1] }))

const unindented = (code: string) => code.replace(/^[ \t]+/gm, "")

test("the commands shown are those that the tests run", () => {
  expect(blocksOf(languages + spring, "sh").map(({ code }) => code.split("\n"))).toEqual(
    Object.values(commands).map(({ build, owner, moves }) => [...build, owner, moves]),
  )
})

test("each snippet is part of the file that is linked above it", () => {
  const snippets = blocksOf(languages + spring, "java", "go", "python")
  expect(snippets).toHaveLength(4)
  for (const { code, link } of snippets) expect(unindented(read(link))).toContain(unindented(code))
})

test("each variable shown is one that the tests set", () => {
  const files = ["java.test.ts", "go.test.ts", "python.test.ts", "grpc-example.ts", "moves-suite.ts"]
  const tests = files.map((file) => read(`../tests/interop/${file}`)).join("")
  const variables = languages.match(/\b(NL|SPRING|SERVER|DATABASE)_[A-Z_]+/g)
  expect(variables.filter((name) => !tests.includes(`${name}:`))).toEqual([])
})

test("the configuration for Spring teams is valid", () => {
  const [{ code }] = blocksOf(spring, "yaml")
  const settings = Effect.runSync(parseSettings(code.replace(/\$\{(\w+)\}/g, "$1"), "/"))
  expect(Object.keys(settings.owners)).toEqual(["LMS", "WMS"])
})

test("the states and the topic for Spring teams are the contract's", () => {
  const states = [...spring.matchAll(/^\| [^|]+ \| `([A-Z_]+)` \|/gm)].map(([, name]) => `TASK_STATUS_${name}`)
  expect(states).toHaveLength(6)
  expect(Object.values(TaskStatus)).toEqual(expect.arrayContaining(states))
  expect(spring).toContain(callbackTopic("LMS"))
})
