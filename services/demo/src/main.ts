import { Effect } from "effect"
import { callbackTypeFlag, presentSite, runCommand } from "./command.ts"
import { storyPace, tellStory } from "./story.ts"

runCommand(
  {
    name: "demo",
    description: "Shows a finish, a cancel, and an owner that fails and recovers. Exits 0 only if the books are right.",
    flags: { callbackType: callbackTypeFlag },
  },
  ({ callbackType }) => Effect.flatMap(presentSite({ callbackType, ...storyPace }), tellStory),
)
