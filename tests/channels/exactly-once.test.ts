import { beforeAll, expect, test } from "bun:test"
import { TaskCallback } from "@nl-task/contracts"
import { openDatabase } from "@nl-task/sql"
import { sql } from "kysely"
import { eventually, freshPostgres, gate, startProgram, suiteScope, testScope } from "../support/index.ts"
import { makeOwner } from "./owner.ts"
import { describeChannels, directSender, messageFor, observe, publisher, startSite } from "./site.ts"

const someoneWaitsForLock = async (db) => {
  const waiting = sql`select 1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`
  return (await waiting.execute(db)).rows.length > 0
}

describeChannels("exactly once", ["postgres"], (channel) => {
  const scope = suiteScope()
  let site, nlTask, owner, database

  beforeAll(async () => {
    database = (await scope.use(freshPostgres())).url
    site = await scope.use(startSite(channel, { database, store: "postgres", entry: { timeout: "2s" } }))
    ;({ nlTask, owner } = site)
  })

  test("two replicas that race for one event book it once", async () => {
    await using own = testScope()
    const twin = await own.use(makeOwner({ name: owner.name, database }))
    await twin.start({ mq: site.mq })
    const held = gate()
    for (const replica of [owner, twin]) replica.finished.always(held.wait)
    const task = await site.issued()
    const reply = site.report(task, "FINISHED")
    await held.reached

    const copy = messageFor(task, "FINISH")
    let raced
    if (channel === "mq") {
      // Under its own key a copy would go to the same consumer. Other keys spread the copies over both.
      const publish = await publisher(own, site.mq.pulsar.url, owner.name)
      for (let key = 0; key < 8; key++) await publish(`copy-${key}`, TaskCallback.encode(copy).finish())
    } else raced = (await directSender(own, channel, twin.settings))(copy)
    const { db } = await own.run(openDatabase(database))
    await eventually(() => someoneWaitsForLock(db))
    held.open()

    await reply
    if (raced) expect(await raced).toBe("Handled")
    await nlTask.reaches(task, "FINISHED")
    await twin.stop()
    owner.finished.always()
    const runs = [...owner.finished.requests, ...twin.finished.requests].filter(({ taskId }) => taskId === task.id)
    expect(runs).toHaveLength(1)
    expect(await owner.timesBooked(copy.eventId)).toBe(1)
  })

  test("an owner that is killed after its commit does not book again", async () => {
    await owner.stop()
    const listeners = { grpc: { listen: owner.settings.target }, feign: { listen: new URL(owner.settings.url).host } }
    await using dying = await startProgram({
      main: "tests/channels/dying-owner.fixture.ts",
      args: [JSON.stringify({ name: owner.name, database, ...listeners, mq: site.mq })],
    })
    const task = await site.finished()
    expect(await dying.exited()).toBe(137)
    expect(await owner.timesBooked(`${task.id}:FINISH`)).toBe(1)
    expect((await nlTask.get(task)).status).toBe("TASK_STATUS_FINISHED_CALLBACK_PENDING")

    await owner.start({ mq: site.mq })
    await nlTask.reaches(task, "FINISHED")
    expect(await owner.timesBooked(`${task.id}:FINISH`)).toBe(1)
    expect(owner.finished.requests.filter(({ taskId }) => taskId === task.id)).toEqual([])
  })

  test("nothing is sent before the commit of the outcome", async () => {
    await using own = testScope()
    const { db } = await own.run(openDatabase(nlTask.database))
    const topic = channel === "mq" ? await observe(own, site.mq.pulsar.url, owner.name) : undefined
    const task = await site.issued()
    // Every statement of nl-task's transaction succeeds, and then its commit fails.
    await sql`create function refuse() returns trigger language plpgsql as 'begin raise exception ''No''; end'`.execute(
      db,
    )
    await sql`create constraint trigger refuse after insert or update on task_state initially deferred
      for each row execute function refuse()`.execute(db)
    const refusal = await nlTask.feedback(task, "FINISHED").catch((error) => error)
    expect(refusal.reason).toBe("STORE_UNAVAILABLE")
    await sql`drop function refuse cascade`.execute(db)

    // Had a message gone out, it would be ahead of this one.
    const later = await nlTask.reaches(await site.finished(), "FINISHED")
    expect((await nlTask.get(task)).status).toBe("TASK_STATUS_ISSUED")
    expect(await owner.timesBooked(`${task.id}:FINISH`)).toBe(0)
    // The owner's consumer would have skipped it without a trace.
    if (topic) expect((await topic.readUntil(later)).map(({ taskId }) => taskId)).not.toContain(task.id)
  })

  if (channel === "mq") return

  test("a handler that commits after its call has timed out is not run again", async () => {
    const held = owner.finished.hold()
    const task = await site.finished()
    await held.reached
    await eventually(async () => (await nlTask.get(task)).callbackRetryCount > 0)
    held.open()
    await nlTask.reaches(task, "FINISHED")
    expect(owner.finished.requests.filter(({ taskId }) => taskId === task.id)).toHaveLength(1)
    expect(await owner.timesBooked(`${task.id}:FINISH`)).toBe(1)
  })
})
