import { beforeAll, describe, expect, test } from "bun:test"
import { existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { reasons, TaskAdminServiceService, TransportTaskServiceService } from "@nl-task/contracts"
import { repositoryRoot as root } from "@nl-task/servers"
import { Effect, Predicate, Record, Schema } from "effect"
import { parseSettings } from "../services/task/src/config/load.ts"
import { SettingsSchema } from "../services/task/src/config/settings.ts"
import { describeWith, type FakeSite, startFakeFleet, startFakeSite, suiteScope } from "./support/index.ts"

const pages = ["*.md", "docs/*.md"].flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(root)])
const read = (page: string) => readFileSync(join(root, page), "utf8")
const blocksOf = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code)

test.each(pages)("every link in %s leads somewhere", (page) => {
  const anchorsOf = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    )
  const broken = [
    ...read(page)
      .replace(/```.*?```|`[^`\n]*`/gs, "")
      .matchAll(/\]\(([^):]*)\)/g),
  ].filter(([, link]) => {
    const [path, anchor] = link.split("#")
    const file = path ? join(dirname(page), path) : page
    return !existsSync(join(root, file)) || (anchor && !anchorsOf(file).includes(anchor))
  })
  expect(broken.map(([, link]) => link)).toEqual([])
})

test("the README leads to every page", () => {
  expect(pages).toContain("docs/api.md")
  expect(pages.filter((page) => page !== "README.md" && !read("README.md").includes(`(${page})`))).toEqual([])
})

test("the API page has every call, and every error with its status", () => {
  const page = read("docs/api.md")
  for (const { path } of Object.values({ ...TransportTaskServiceService, ...TaskAdminServiceService }))
    expect(page).toContain(path.split("/")[2])
  expect(Object.fromEntries([...page.matchAll(/^\| `([A-Z_]+)` \| ([A-Z_]+) \|/gm)].map(([, ...row]) => row))).toEqual(
    reasons,
  )
})

test("every key of the configuration is in the manual", () => {
  const keys = new Set<string>()
  JSON.stringify(Schema.toJsonSchemaDocument(SettingsSchema), (key, value) => {
    if (key === "properties") for (const name of Object.keys(value)) keys.add(name)
    return value
  })
  const text = read("docs/configuration.md") + read("docs/fleets.md")
  expect(keys.size).toBeGreaterThan(40)
  expect([...keys].filter((key) => !new RegExp(`[\`.]${key}[\`.:]`).test(text))).toEqual([])
})

describe("the configurations shown are valid", () => {
  const base = {
    nl: {
      task: {
        "callback-type": "grpc",
        owners: { LMS: { target: "lms:1" } },
        "external-systems": { ACS: { driver: "http", url: "http://acs" } },
      },
    },
  }
  const over = (under, tree) =>
    Predicate.isObject(under) ? { ...under, ...Record.map(tree, (value, key) => over(under[key], value)) } : tree
  const standIn = (text: string) =>
    text
      .replace(/\$\{file:.*?\.pem\}/g, "-----BEGIN ")
      .replace(/\$\{(.*?)\}/g, (_, name) => `0123456789abcdef${name.replace(/\W/g, "")}`)
  test.each(["configuration", "admission", "access"])("in %s", (name) => {
    const blocks = blocksOf(`docs/${name}.md`, "yaml")
    expect(blocks).not.toBeEmpty()
    for (const block of blocks)
      Effect.runSync(parseSettings(JSON.stringify(over(base, Bun.YAML.parse(standIn(block)))), "/"))
  })
})

describeWith(["grpcurl", "curl"], "the calls shown work", () => {
  const scope = suiteScope()
  let site: FakeSite
  beforeAll(async () => {
    const { settings } = await scope.use(startFakeFleet())
    site = await scope.use(startFakeSite({ "external-systems": { WCS: settings, AGV: settings } }))
  })

  test.each([
    ["README.md", /"taskNo": "(T\d+)".*\n\1 /s],
    ["README.zh-CN.md", /"taskNo": "(T\d+)".*\n\1 /s],
    ["docs/api.md", /"replayed":true.*"tasks"/],
    ["docs/admission.md", /"WAIT_KIND_PREDECESSOR"/],
    ["docs/runbook.md", /"statuses"/],
  ])("in %s", async (page, expected) => {
    const script = blocksOf(page, "sh")
      .filter((block) => /^(grpcurl|curl) /.test(block))
      .join("")
      .replaceAll("127.0.0.1:50051", site.grpc)
      .replaceAll("127.0.0.1:8080", site.http)
      .replace(/^curl /gm, "curl --fail-with-body ")
    const env = { ...process.env, NL_TASK_ADDRESS: site.grpc }
    expect(await Bun.$`sh -ec ${script}`.cwd(root).env(env).text()).toMatch(expected)
  })
})
