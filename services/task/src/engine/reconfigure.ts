import { Effect, Record } from "effect"
import { ConfigError } from "../config/config-error.ts"
import { channelOf, type Settings } from "../config/settings.ts"
import type { Command } from "../lifecycle/command.ts"
import { isFinal } from "../lifecycle/task.ts"
import { everything, type Filter } from "../store/filter.ts"
import { bucketsOf, type Site } from "../store/site.ts"
import type { Store } from "../store/store.ts"
import { commandsJob } from "./jobs.ts"
import type { Writer } from "./writer.ts"

/** An open task whose owner or system is gone could never end. */
export const checkPeersRemain = (settings: Settings["Service"], site: Site): Effect.Effect<void, ConfigError> => {
  const open = new Map<string, number>()
  for (const { status, ownerService, externalSystem, count } of bucketsOf(site)) {
    for (const [section, name] of [
      ["owners", ownerService],
      ["external-systems", externalSystem],
    ] as const) {
      const key = `nl.task.${section}.${name}`
      if (!isFinal(status) && !Object.hasOwn(settings[section], name)) open.set(key, (open.get(key) ?? 0) + count)
    }
  }
  const faults = [...open].map(
    ([key, count]) => `${key}: is missing, but has ${count} open task(s); put it back until they have ended`,
  )
  return faults.length === 0 ? Effect.void : Effect.fail(new ConfigError({ message: faults.join("\n") }))
}

/** Applies a command to every task that a filter selects, a few hundred to a commit, and counts those that it changed. */
export const applyToAll = Effect.fnUntraced(function* (
  store: Store["Service"],
  writer: Writer,
  filter: Filter,
  command: Command,
) {
  let changed = 0
  let before: number | undefined
  do {
    const page = yield* store.search(filter, 500, before)
    const results = yield* writer.submit(
      commandsJob(
        page.tasks.map(({ spec }) => spec.id),
        command,
      ),
    )
    changed += results.filter((result) => result._tag === "Success" && result.success.changed).length
    before = page.before
  } while (before !== undefined)
  return changed
})

export const pendingCallbacksOf = (ownerService: string): Filter => ({
  ...everything,
  ownerService,
  statuses: ["FINISHED_CALLBACK_PENDING", "CANCEL_CALLBACK_PENDING"],
})

/** A callback that was published is next due hours later. When its owner has left mq, nobody would handle it until then. */
export const followChannelChanges = Effect.fnUntraced(function* (
  settings: Settings["Service"],
  store: Store["Service"],
  writer: Writer,
) {
  const before = (yield* store.site).channels
  const channels = Record.map(settings.owners, (owner) => channelOf(settings, owner))
  const changed = Object.keys(channels).filter((owner) => before[owner] !== channels[owner])
  if (changed.length === 0) return
  for (const owner of changed.filter((name) => before[name] !== undefined)) {
    const reason = `The channel changed from ${before[owner]} to ${channels[owner]}`
    yield* applyToAll(store, writer, pendingCallbacksOf(owner), { _tag: "RetryCallback", actor: "", reason })
  }
  yield* writer.submit({
    run: (batch) => {
      batch.site = { ...batch.site, channels }
      return () => {}
    },
  })
})
