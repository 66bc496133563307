// `bun tests/released/record.ts` writes the folder of the present version, from the real service, PostgreSQL and Pulsar.
import { Database } from "bun:sqlite"
import { mkdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { callbackTopic, TaskCallback, TaskStatus } from "@nl-task/contracts"
import { openBroker } from "@nl-task/pulsar"
import { repositoryRoot } from "@nl-task/servers"
import { Effect } from "effect"
import { version } from "../../package.json"
import { runScope, sharedPulsar, startFakeFleet, startNlTask, testScope } from "../support/index.ts"
import { asJson, dataFiles, listingOf, openSite, postgresTool } from "./site.ts"
import { chinese, settings, stage } from "./stage.ts"

const inFolder = (file = "") => join(import.meta.dir, version, file)
const writeJson = (file: string, value: unknown) => Bun.write(inFolder(file), `${JSON.stringify(value, null, 2)}\n`)

const stopAndSave = async ({ stop, database }, file: string) => {
  await stop()
  if (!database.startsWith("sqlite:")) return postgresTool("pg_dump", "--no-owner", `--file=${file}`, database)
  using sqlite = new Database(database.slice("sqlite:".length))
  sqlite.run("vacuum into ?", [file])
}

const recordStore = async (store: string, file: string) => {
  await using staging = await openSite(settings, store)
  const staged = await stage(staging)
  await stopAndSave(staging, file)

  await using saved = await openSite(settings, store, file)
  const listing = await listingOf(saved)
  const present = Object.values(listing.tasks).map(({ status }) => status)
  const missing = Object.values(TaskStatus).filter(
    (status) => !/UNSPEC|UNRECOG/.test(status) && !present.includes(status),
  )
  if (missing.length > 0) throw new Error(`No task is ${missing.join(", ")}`)
  await writeJson(`${store}.json`, { settings, ...staged, listing })
}

const recordMessage = async () => {
  await using scope = testScope()
  const [url, owner] = [await sharedPulsar(), "RELEASED"]
  const topic = callbackTopic(owner)
  const broker = await scope.run(openBroker({ url }))
  const consumer = await scope.run(broker.consumer({ topic, subscription: "recorder", prefetch: 1, nackDelayMs: 1000 }))
  const { settings: ACS } = await scope.use(startFakeFleet())
  const site = await scope.use(
    startNlTask({ "callback-type": "mq", pulsar: { url }, owners: { [owner]: {} }, "external-systems": { ACS } }),
  )
  const task = await site.reaches(await site.create({ ownerService: owner, ...chinese }), "ISSUED")
  await site.feedback(task, "FINISHED", { payload: { 车号: "叉车七" } })
  const { data } = await Effect.runPromise(
    Effect.repeat(consumer.receive, { until: (message) => TaskCallback.decode(message.data).taskId === task.id }),
  )
  await stopAndSave(site, inFolder("mq.db"))
  const { eventType: _, ...callback } = asJson(TaskCallback.decode(data))
  await writeJson("mq.json", { topic, key: task.id, base64: data.toBase64(), callback })
}

await using _servers = runScope
rmSync(inFolder(), { recursive: true, force: true })
mkdirSync(inFolder())
await Bun.$`bun run buf build proto --exclude-source-info -o ${inFolder("contract.binpb")}`.cwd(repositoryRoot)
for (const [store, file] of Object.entries(dataFiles)) await recordStore(store, inFolder(file))
await recordMessage()
await Bun.$`bun run oxfmt ${inFolder()}`.cwd(repositoryRoot)
