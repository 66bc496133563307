import { describe, expect, test } from "bun:test"
import { AttentionReason } from "@nl-task/contracts"
import { eventTypes } from "./event-types.ts"
import { pageUrl, refreshed } from "./page.fixture.ts"
import { statuses } from "./task.ts"

const page = await Bun.file(pageUrl).text()

/** The names in the first column of the table under a heading. */
const namesUnder = (heading) => {
  const section = page.split(`\n## ${heading}\n`)[1].split("\n## ")[0]
  const firstCells = section.match(/^\| `[^|]+/gm).join()
  return new Set(firstCells.match(/[A-Z_]+/g))
}

describe("docs/lifecycle.md", () => {
  test("shows the table of transitions (to rewrite it: bun services/task/src/lifecycle/page.fixture.ts)", () => {
    expect(page).toContain("```mermaid")
    expect(page).toContain("| On | In | To |")
    expect(page).toBe(refreshed(page))
  })

  test("explains every state", () => expect(namesUnder("States")).toEqual(new Set(statuses)))

  test("explains every history event", () => expect(namesUnder("History")).toEqual(new Set(eventTypes)))

  test("explains every attention reason of the contract", () => {
    const reasons = Object.values(AttentionReason).flatMap(
      (name) => /^ATTENTION_REASON_(?!UNSPECIFIED)(.+)/.exec(name)?.[1] ?? [],
    )
    expect(namesUnder("Attention")).toEqual(new Set(reasons))
  })
})
