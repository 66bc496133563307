import { Clock, Effect, Stream } from "effect"
import { Command } from "effect/cli"
import { described } from "../describe.ts"
import { usage } from "../failure.ts"
import { configFile as config, duration, json, maybe, text, toggle } from "../flags.ts"
import { loadUpkeep, settingsOf } from "../lazy.ts"
import { jsonLine, note, print, progress, report } from "../output.ts"
import { counted, timeText } from "../text.ts"

const olderThanMs = duration("older-than", "Tasks closed at least this long ago, such as 90d (m is minutes)")

export const exportTasks = Command.make(
  "export",
  { olderThanMs: maybe(olderThanMs), to: maybe(text("to", "FILE", "A new file (default stdout)")), config },
  Effect.fnUntraced(function* (given) {
    const { database } = yield* settingsOf(given.config)
    const { closedTasks, openBeside, openExport, recordsOf } = yield* loadUpkeep
    const store = yield* openBeside(database)
    const toFile = given.to === undefined ? undefined : yield* openExport(given.to)
    const cutoff = (yield* Clock.currentTimeMillis) - (given.olderThanMs ?? 0)
    let exported = 0
    yield* Stream.runForEach(
      closedTasks(store, cutoff, { payloads: true }),
      Effect.fnUntraced(function* (tasks) {
        if (exported > 0) yield* progress(`${exported} exported so far`)
        const lines = (yield* recordsOf(store, tasks)).map(jsonLine)
        yield* toFile ? toFile(lines) : print(lines)
        exported += lines.length
      }),
    )
    yield* note(`${counted(exported, "task")} exported`)
  }, Effect.scoped),
).pipe(
  described("Write closed tasks with their history as JSON Lines", {
    examples: { "All, to stdout": "export", "Old ones, to a file": "export --older-than 90d --to old-tasks.jsonl" },
  }),
)

export const purge = Command.make(
  "purge",
  {
    olderThanMs,
    dryRun: toggle("dry-run", "Count, and change nothing"),
    file: maybe(text("export", "FILE", "Write each task to this new file before it goes")),
    withoutExport: toggle("without-export", "Keep no copy"),
    config,
    json,
  },
  Effect.fnUntraced(function* (given) {
    const { dryRun, file } = given
    if (!dryRun && Boolean(file) === given.withoutExport) {
      return yield* usage("A purge cannot be undone. Give either --export FILE or --without-export, or try --dry-run")
    }
    const settings = yield* settingsOf(given.config)
    const upkeep = yield* loadUpkeep
    const store = yield* upkeep.openBeside(settings.database)
    const toFile = file === undefined || dryRun ? undefined : yield* upkeep.openExport(file)
    const cutoff = new Date((yield* Clock.currentTimeMillis) - given.olderThanMs)
    const verb = dryRun ? "would be purged" : "purged"
    const { purged, kept } = yield* upkeep.purge(store, {
      cutoff: cutoff.getTime(),
      submit: dryRun ? undefined : (yield* upkeep.quietWriter(settings, store)).submit,
      save: toFile && ((tasks) => Effect.flatMap(upkeep.recordsOf(store, tasks), (all) => toFile(all.map(jsonLine)))),
      onProgress: (count) => progress(`${count.purged} ${verb} so far`),
    })
    yield* report([
      given.json
        ? jsonLine({ purged, kept, closedBy: cutoff, dryRun })
        : `${counted(purged, "task")} closed by ${timeText(cutoff)} ${verb}; ${kept} still needed and kept`,
    ])
  }, Effect.scoped),
).pipe(
  described("Delete old closed tasks, also while the database is served", {
    details: "Open tasks, and closed ones that are still needed, are kept. A purged task's request id is forgotten.",
    examples: {
      "See how many would go": "purge --older-than 90d --dry-run",
      "Keep a copy of each": "purge --older-than 90d --export purged.jsonl",
    },
  }),
)
