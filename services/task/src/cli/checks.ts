import { accessSync, constants, existsSync } from "node:fs"
import { dirname } from "node:path"
import { Effect, Number as Num } from "effect"
import { probeChannels } from "../callback/probe.ts"
import { channelOf, Settings } from "../config/settings.ts"
import { Dispatcher, type Driver } from "../dispatch/dispatcher.ts"
import { driversLayer } from "../dispatch/drivers.ts"
import { probe } from "../dispatch/probe.ts"
import { checkPeersRemain } from "../engine/reconfigure.ts"
import { sqlitePathOf } from "../store/backup-mark.ts"
import { withoutPassword } from "../store/store.ts"
import { findServable } from "../upkeep/existing.ts"
import { attempt } from "../upkeep/upkeep-error.ts"
import { counted, spanText } from "./text.ts"

export interface Finding {
  readonly ok: boolean
  readonly subject: string
  /** What was found and, if it is wrong, what to do. */
  readonly message: string
}

/** Says how the file was understood, so that a "3m" meant as months is seen before it purges anything. */
const describeSettings = (settings: Settings["Service"]): Finding => {
  const { owners, tokens, retention } = settings
  const channels = Object.entries(owners).map(([name, owner]) => `${name} by ${channelOf(settings, owner)}`)
  const parts = [
    `owners ${channels.join(", ")}`,
    `systems ${Object.keys(settings["external-systems"]).join(", ")}`,
    counted(Object.keys(tokens).length, "token"),
    retention ? `tasks are purged ${spanText(retention["purge-after"])} after their close` : "no task is purged",
  ]
  return { ok: true, subject: "configuration", message: parts.join("; ") }
}

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)))

const describeDatabase = Effect.fnUntraced(function* (settings: Settings["Service"]) {
  const name = withoutPassword(settings.database)
  const path = sqlitePathOf(settings.database)
  // SQLite writes files beside the database too.
  for (const place of path ? [path, `${dirname(path)}/`] : []) {
    yield* attempt(`${name} cannot be written`, () => accessSync(nearestExisting(place), constants.W_OK))
  }
  const found = yield* findServable(settings.database)
  if (!found) return `${name} holds no site yet; serve will make one`
  yield* checkPeersRemain(settings, found.site)
  const tasks = counted(Num.sumAll(Object.values(found.site.tally)), "task")
  return `${name} holds ${tasks}${found.isCurrent ? "" : "; serve will migrate it"}`
}, Effect.scoped)

const checkDatabase = (settings: Settings["Service"]) =>
  Effect.match(describeDatabase(settings), {
    onSuccess: (message) => [{ ok: true, subject: "database", message }],
    onFailure: ({ _tag, message, cause }) => {
      const advice = _tag === "SqlError" && cause ? ". Check nl.task.database, and that the database is up" : ""
      return [{ ok: false, subject: "database", message: message.replaceAll("\n", ". ") + advice }]
    },
  })

const checkOwners = (settings: Settings["Service"]) =>
  Effect.map(probeChannels(settings), (probes) =>
    probes.map(({ owner, channel, address, problem }) => ({
      ok: problem === undefined,
      subject: channel === "mq" ? `broker for ${owner}` : `owner ${owner} (${channel})`,
      message: problem ?? `${address} answers`,
    })),
  )

const checkSystems = (settings: Settings["Service"], drivers: Dispatcher["Service"]) =>
  Effect.forEach(
    Object.entries(settings["external-systems"]),
    ([name, system]): Effect.Effect<Finding> => {
      const subject = `system ${name}`
      const failed = (cause: string) => ({
        ok: false,
        subject,
        message: `${cause}. Start the system, or check its url, driver, headers and tls`,
      })
      return probe(system, drivers.get(name) as Driver).pipe(
        Effect.match({
          onSuccess: (found) => ({ ok: true, subject, message: `${new URL(system.url).origin} ${found}` }),
          onFailure: ({ message }) => failed(message),
        }),
        Effect.timeoutOrElse({
          duration: system.timeout,
          orElse: () => Effect.succeed(failed(`No answer within ${system.timeout} ms`)),
        }),
      )
    },
    { concurrency: "unbounded" },
  )

/** Making the drivers is part of checking the file: it compiles their mappings. */
export const runChecks = (settings: Settings["Service"], { offline }: { readonly offline: boolean }) =>
  Dispatcher.use((drivers) =>
    Effect.all(offline ? [] : [checkDatabase(settings), checkOwners(settings), checkSystems(settings, drivers)], {
      concurrency: "unbounded",
    }),
  ).pipe(
    Effect.map((findings): ReadonlyArray<Finding> => [describeSettings(settings), ...findings.flat()]),
    Effect.provide(driversLayer),
    Effect.provideService(Settings, settings),
  )
