import { expect, test } from "bun:test"
import { Result } from "effect"
import * as fc from "fast-check"
import { commandOf, options, turns } from "../lifecycle/commands.fixture.ts"
import { decide } from "../lifecycle/decide.ts"
import { Story } from "../lifecycle/story.fixture.ts"
import { stateRow, taskOf, taskRow } from "./rows.ts"

test("a task is read back as it was written, after any commands", () =>
  fc.assert(
    fc.property(options, turns, (given, sequence) => {
      const story = new Story(given)
      for (const turn of sequence) {
        const decided = decide(story.task, commandOf(story, turn), story.facts)
        const task = (story.task = Result.getOrUndefined(decided)?.task ?? story.task)
        expect(taskOf({ ...taskRow(task.spec), ...stateRow(task, story.facts.rules) })).toEqual(task)
      }
    }),
    { seed: 20260713, numRuns: 100 },
  ))
