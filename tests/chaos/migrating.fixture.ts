// Migrates each database that its parent names, and says how that went.
import { Effect } from "effect"
import { migrate } from "../../services/task/src/store/migrations.ts"

process.on("message", async (url) =>
  process.send(await Effect.runPromise(Effect.match(migrate(url), { onSuccess: () => "migrated", onFailure: String }))),
)
process.send("ready")
