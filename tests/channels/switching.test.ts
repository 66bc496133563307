import { expect, test } from "bun:test"
import { describeMq, eventually, startNlTask, temporaryFolder } from "../support/index.ts"
import { failing } from "./owner.ts"
import { sharedServers, startSite } from "./site.ts"

describeMq("choosing the channel", () => {
  test("each owner has its own, and it changes between restarts with callbacks pending", async () => {
    await using site = await startSite("grpc", { servers: await sharedServers() })
    const { nlTask, owner } = site
    const feignHost = new URL(owner.settings.url).host
    // A failure's text shows the way that it came.
    const marks = { grpc: owner.settings.target, feign: feignHost, mq: "HANDLER_FAILED" }
    const switchTo = async (channel) => {
      await nlTask.stop()
      const other = { [site.other.name]: site.other.settings }
      nlTask.configure({ owners: { ...other, [owner.name]: { ...owner.settings, "callback-type": channel } } })
      await nlTask.start()
    }

    let from = "grpc"
    for (const to of ["feign", "mq", "feign", "grpc", "mq", "grpc"]) {
      owner.finished.always(failing("Not yet"))
      const task = await site.finished()
      await eventually(async () => expect((await nlTask.get(task)).lastError).toStartWith(marks[from]))
      await nlTask.reaches(await site.finished({ ownerService: site.other.name }), "FINISHED")

      // An owner that leaves mq stops consuming, so what the broker still holds must come the new way.
      await owner.stop()
      await switchTo(to)
      owner.finished.always()
      await owner.start({ mq: to === "mq" ? site.mq : undefined })
      await nlTask.reaches(task, "FINISHED")
      expect(await owner.timesBooked(`${task.id}:FINISH`)).toBe(1)
      from = to
    }
  })
})

test("a site without mq needs no addon, and one with mq is told how to get it", async () => {
  await using empty = await temporaryFolder()
  const env = { NL_TASK_PULSAR_CLIENT: empty.path }
  const settings = { pulsar: { url: "pulsar://127.0.0.1:6650" } }
  await using site = await startSite("feign", { env, settings })
  await site.nlTask.reaches(await site.finished(), "FINISHED")

  const onMq = {
    ...settings,
    "callback-type": "mq",
    owners: { LMS: {} },
    "external-systems": { ACS: site.fleet.settings },
  }
  const refusal = await startNlTask(onMq, { env }).catch((error) => error)
  expect(refusal.message).toMatch(/Owner LMS has callback-type mq.*addon of pulsar-client.*npm rebuild pulsar-client/)
})
