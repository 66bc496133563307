import { expect, test } from "bun:test"
import { readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { run, runForJson } from "../cli/command-line.ts"
import { failure } from "../service/stores.ts"
import { describeWith, eventually, startFakeSite, temporaryFolder, testScope } from "../support/index.ts"

const succeeds = (...command: Array<string>) => Bun.spawnSync(command).success

/** A file system of 4 MiB where the test may mount one. Elsewhere, a limit on the size of the process's files. */
const smallDisk = (folder: string) => {
  const isMounted = !process.env.NL_TEST_NO_MOUNT && succeeds("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder)
  const limit = (site, bytes: number | "unlimited") => succeeds("prlimit", `--pid=${site.pid()}`, `--fsize=${bytes}:`)
  return {
    isMounted,
    confine: (site) => isMounted || limit(site, statSync(join(folder, "tasks.db-wal")).size + 2_000_000),
    makeRoom: (site) => (isMounted ? succeeds("mount", "-o", "remount,size=64m", folder) : limit(site, "unlimited")),
    [Symbol.asyncDispose]: async () => isMounted && succeeds("umount", "--lazy", folder),
  }
}

describeWith(["mount", "prlimit"], "a full disk under SQLite", () => {
  test("gives typed errors and red health, loses nothing acknowledged, and heals once there is room", async () => {
    await using scope = testScope()
    const folder = (await scope.use(temporaryFolder())).path
    const disk = await scope.use(smallDisk(folder))
    const site = await scope.use(startFakeSite({ database: `sqlite:${folder}/tasks.db` }))
    const health = async () => (await fetch(`${site.url}/healthz`)).status
    const moving = await site.reaches(await site.create(), "ISSUED")
    expect(disk.confine(site)).toBe(true)

    const acknowledged = [moving.id]
    const fillWith = async (requestPayload: object) => {
      while (acknowledged.length < 5000) acknowledged.push((await site.create({ held: true, requestPayload })).id)
    }
    const unavailable = { status: 503, reason: "STORE_UNAVAILABLE" }
    expect(await failure(fillWith({ text: "x".repeat(50_000) }))).toMatchObject(unavailable)
    expect(await failure(fillWith({}))).toMatchObject(unavailable)
    // A commit that is smaller than a creation may still fit.
    const pauseAndResume = async () => {
      for (let round = 0; round < 100; round++) {
        for (const call of ["Pause", "Resume"])
          await site.call(call, { scope: { pointPrefix: "Z" }, actor: "a", reason: "b" })
      }
    }
    await eventually(async () => {
      expect(await failure(pauseAndResume())).toMatchObject(unavailable)
      return (await health()) === 503
    })
    expect(await failure(site.feedback(moving, "FINISHED"))).toMatchObject(unavailable)
    expect(await failure(site.create())).toMatchObject(unavailable)
    expect([site.owner.callbacks.length, site.fleet.dispatch.requests.length]).toEqual([0, 1])
    expect((await site.get(moving)).status).toBe("TASK_STATUS_ISSUED")
    if (disk.isMounted) {
      const backup = await run(["backup", "--to", folder], { cwd: site.folder })
      expect([backup.code, backup.stderr]).toEqual([1, expect.stringContaining("full")])
      expect(readdirSync(folder).sort()).toEqual(["tasks.db", "tasks.db-shm", "tasks.db-wal"])
    }

    expect(disk.makeRoom(site)).toBe(true)
    await eventually(async () => (await health()) === 200)
    expect((await site.feedback(moving, "FINISHED")).task.status).toBe("TASK_STATUS_FINISHED")
    await site.kill()
    await site.start()
    expect(acknowledged.length).toBeGreaterThan(10)
    const tasks = await runForJson(["list", "--all", "--json", "--address", site.grpc])
    expect(tasks.map(({ id }) => id).reverse()).toEqual(acknowledged)
  })
})
