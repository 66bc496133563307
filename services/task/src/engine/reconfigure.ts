import { hash } from "node:crypto"
import { Effect, Record } from "effect"
import { ConfigError } from "../config/config-error.ts"
import { channelOf, type Settings } from "../config/settings.ts"
import type { Command } from "../lifecycle/command.ts"
import { isFinal, openStatuses } from "../lifecycle/task.ts"
import { everything, type Filter } from "../store/filter.ts"
import { bucketsOf, type Site } from "../store/site.ts"
import type { Store } from "../store/store.ts"
import type { Job } from "./job.ts"
import { commandsJob } from "./jobs.ts"
import type { Policy } from "./policy.ts"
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
    const ids = page.tasks.map(({ spec }) => spec.id)
    const results = yield* writer.submit(commandsJob(ids, command))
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

/** All of the configuration that decides what a stored task owes, and when it is next looked at. */
const rulesDigest = (settings: Settings["Service"], policy: Policy) => {
  const pairs = Object.keys(settings.owners).flatMap((ownerService) =>
    Object.keys(settings["external-systems"]).map((externalSystem) => ({ ownerService, externalSystem })),
  )
  return hash("sha256", JSON.stringify(pairs.map((pair) => [pair, policy.rulesFor(pair)])), "base64url").slice(0, 16)
}

const noting = (patch: Partial<Site>): Job<void> => ({
  run: (batch) => {
    batch.site = { ...batch.site, ...patch }
    return () => {}
  },
})

/** Brings open tasks in line with a configuration that has changed since the last start. */
export const followConfiguration = Effect.fnUntraced(function* (
  settings: Settings["Service"],
  policy: Policy,
  before: Site,
  store: Store["Service"],
  writer: Writer,
) {
  const channels = Record.map(settings.owners, (owner) => channelOf(settings, owner))
  const rules = rulesDigest(settings, policy)
  const changed = Object.keys(channels).filter((owner) => before.channels[owner] !== channels[owner])
  if (changed.length === 0 && before.rules === rules) return

  // With the first commit, so that a start after a crash, on the old configuration too, goes over the tasks again.
  yield* writer.submit(noting({ rules: "" }))
  // A callback that was published is next due hours later. If its owner has left mq, nobody would handle it until then.
  for (const owner of changed.filter((name) => before.channels[name] !== undefined)) {
    const reason = `The channel changed from ${before.channels[owner]} to ${channels[owner]}`
    yield* applyToAll(store, writer, pendingCallbacksOf(owner), { _tag: "RetryCallback", actor: "", reason })
  }
  if (before.rules !== rules) {
    yield* applyToAll(store, writer, { ...everything, statuses: openStatuses }, { _tag: "Tick", rulesChanged: true })
  }
  yield* writer.submit(noting({ channels, rules }))
})
