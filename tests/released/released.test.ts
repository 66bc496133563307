// What a release stored must open in every later one. A failure here is mended in the product, not in this file or its data.
import { expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { openBroker } from "@nl-task/pulsar"
import { Effect, Record } from "effect"
import { makeOwner } from "../channels/owner.ts"
import { sharedServers } from "../channels/site.ts"
import { onEachStore } from "../service/stores.ts"
import { describeMq, eventually, freePort, startFakeFleet, startNlTask, testScope } from "../support/index.ts"
import { dataFiles, listingOf, loadDatabase, openSite } from "./site.ts"

const releases = [...new Bun.Glob("*/contract.binpb").scanSync(import.meta.dir)].map((file) => dirname(file))

test("the first release is kept", () => expect(releases).toContain("0.1.0"))

for (const release of releases) {
  const inFolder = (file: string) => join(import.meta.dir, release, file)
  const read = (file: string) => JSON.parse(readFileSync(inFolder(file), "utf8"))

  onEachStore(`the data of ${release}`, (store) => {
    test("reads as it did, knows its requests, and drains", async () => {
      const { settings, listing, repeats, orders, steps, ends, dispatched, dispatchedInOrder } = read(`${store}.json`)
      await using site = await openSite(settings, store, inFolder(dataFiles[store]))
      const { fleet, owner } = site

      // A later release may add fields. Taking up a call that is owed sets updatedAt, and nothing else.
      const owing = (task) => task.out || task.status.endsWith("CALLBACK_PENDING")
      const tasks = Record.map(listing.tasks, (task) => (owing(task) ? Record.remove(task, "updatedAt") : task))
      expect(await listingOf(site)).toMatchObject({ ...listing, tasks })

      for (const request of repeats) {
        const task = { id: tasks[request.bizId].id }
        expect(await site.call("CreateTask", request)).toMatchObject({ replayed: true, task })
      }

      for (const [name, order] of Object.entries(orders)) fleet.orders.set(name, order)
      site.answer()
      for (const [call, request, reply] of steps) expect(await site.call(call, request)).toMatchObject(reply)

      // From here on the fleet only answers questions, so nl-task has to take up each task by itself.
      const endOf = (orderName: string) => ends[Record.findFirst(tasks, ({ id }) => orderName.startsWith(id)).value[0]]
      fleet.ask.always(({ orderName }) => Response.json({ state: endOf(orderName) }))
      const drained = await eventually(
        async () => {
          const now = await listingOf(site)
          const closed = (end) => ({ status: `TASK_STATUS_${end}`, out: false, holdsCarrier: false })
          expect(now.tasks).toMatchObject(Record.map(ends, closed))
          return now
        },
        { timeoutMs: 90_000, intervalMs: 250 },
      )

      const sent = fleet.dispatch.requests.map(({ body }) => String(body.bizId))
      expect(sent.toSorted()).toEqual(dispatched)
      for (const line of dispatchedInOrder) expect(sent.filter((bizId) => line.includes(bizId))).toEqual(line)
      const open = Object.keys(ends).filter((bizId) => tasks[bizId].status !== `TASK_STATUS_${ends[bizId]}`)
      expect([...owner.finished.requests, ...owner.cancelled.requests].map(({ eventId }) => eventId).sort()).toEqual(
        open.map((bizId) => `${tasks[bizId].id}:${ends[bizId] === "FINISHED" ? "FINISH" : "CANCEL"}`).sort(),
      )
      for (const [bizId, { events }] of Object.entries(tasks))
        expect(drained.tasks[bizId].events.slice(0, events.length)).toMatchObject(events)
    })
  })

  describeMq(`a message that ${release} queued`, () => {
    test("is booked by the execute package, and closes its task", async () => {
      const { topic, key, base64, callback } = read("mq.json")
      await using scope = testScope()
      const { pulsar: url, redis } = await sharedServers()
      const broker = await scope.run(openBroker({ url }))
      await scope.run(broker.ensureSubscription({ topic, subscription: "nl-task" }))
      const producer = await scope.run(broker.producer({ topic, sendTimeoutMs: 60_000, maxPending: 1 }))
      await Effect.runPromise(producer.send(key, Uint8Array.fromBase64(base64)))

      const nlTask = await scope.use(
        startNlTask({
          "callback-type": "mq",
          database: await loadDatabase(scope, "sqlite", inFolder("mq.db")),
          // It reaches no broker, so it cannot publish a newer copy.
          pulsar: { url: `pulsar://127.0.0.1:${await freePort()}` },
          owners: { [callback.ownerService]: {} },
          "external-systems": { ACS: (await scope.use(startFakeFleet())).settings },
        }),
      )
      const owner = await scope.use(makeOwner({ name: callback.ownerService }))
      await owner.start({ mq: { pulsar: { url }, redis, taskService: { target: nlTask.grpc } } })

      await nlTask.reaches(callback.taskId, "FINISHED", { timeoutMs: 90_000 })
      expect(owner.finished.requests).toMatchObject([callback])
      expect(await owner.booked()).toEqual([callback.eventId])
    })
  })
}
