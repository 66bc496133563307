import { describe, expect, test } from "bun:test"
import { commandTags } from "./decide.ts"
import { dueAt } from "./owed.ts"
import { statuses } from "./task.ts"
import { columns, refusals, rows, states } from "./transitions.fixture.ts"

/** Starts one call after another, letting each run out of time, until the wanted one is in flight. */
const reach = (story, call) => {
  const side = ["callback", "gate"].includes(call) ? "owner" : "system"
  for (let calls = 0; calls < 2 && story.task[side].calling !== call; calls++) {
    story.now = Math.max(story.now, dueAt(story.task, side, story.rules) ?? 0)
    story.do("Lease", { side })
  }
  return story.task[side].calling === call ? story.task[side].attempt : undefined
}

const prepare = ({ begin, options, first = [], during }, column) => {
  const fresh = () => (begin?.[column] ?? states[column].begin)(options)
  const story = fresh()
  const isTaken = first.every(([tag, fields]) => !story.attempt(tag, fields))
  const attempt = during ? reach(story, during) : 0
  const isUsable = isTaken && attempt !== undefined && story.status === states[column].status
  return isUsable ? { story, attempt } : { story: fresh(), attempt: 0 }
}

test("the table has a column for every state, a row for every command, and a cell for every pair", () => {
  expect(new Set(columns.map((column) => states[column].status))).toEqual(new Set(statuses))
  expect(new Set(rows.map(({ tag }) => tag))).toEqual(new Set(commandTags))
  expect(rows.filter(({ cells }) => cells.length !== columns.length)).toEqual([])
})

describe("in each state", () => {
  test.each(rows.map((row) => [row.on, row]))("%s", (_, row) => {
    const expected = row.cells.map((cell) => states[cell]?.status ?? refusals[cell] ?? cell)
    const actual = columns.map((column) => {
      const { story, attempt } = prepare(row, column)
      const before = story.task
      expect(before.status).toBe(states[column].status)
      story.now += row.afterMs ?? 0
      const fields = typeof row.fields === "function" ? row.fields(before) : row.fields
      const refusal = story.attempt(row.tag, { attempt, ...fields })
      if (refusal) return refusal.reason
      return story.task === before ? "=" : story.status === before.status ? "~" : story.status
    })
    const byColumn = (cells) => Object.fromEntries(columns.map((column, index) => [column, cells[index]]))
    expect(byColumn(actual)).toEqual(byColumn(expected))
  })
})
