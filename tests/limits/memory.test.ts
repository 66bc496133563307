import { expect, test } from "bun:test"
import { judgeGrowth } from "./memory.ts"

const samples = (at) => Array.from({ length: 1200 }, (_, second) => at(second) + (second % 7) * 10)

test("the soak passes memory that swings after a warm-up, and fails memory that creeps up", () => {
  expect(judgeGrowth(samples((second) => 100 + Math.min(second, 100))).isFlat).toBe(true)
  expect(judgeGrowth(samples((second) => 100 + second / 30)).isFlat).toBe(false)
  expect(judgeGrowth([]).isFlat).toBe(false)
})
