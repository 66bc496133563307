import { describe, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { Effect } from "effect"
import * as support from "../../../tests/support/index.ts"
import { findProgram, givenOr, runToEnd } from "./index.ts"

const { describeWith, eventually, freshPostgres, startPostgres, startProgram, startRedis } = support
const main = join(import.meta.dir, "program.fixture.ts")

/** A zombie has ended: in a container nobody may reap it. */
const isAlive = (pid) =>
  /^[^Z]/.test(
    Bun.spawnSync(["ps", "-o", "stat=", "-p", String(pid)])
      .stdout.toString()
      .trim(),
  )

const query = async (url, statement) => {
  await using sql = new Bun.SQL(url, { max: 1 })
  return [...(await sql.unsafe(statement))]
}

describe.concurrent("a program", () => {
  test("gives its annotations, stops cleanly, and starts again", async () => {
    await using program = await startProgram({ main })
    const first = program.pid()
    expect(program.ready()).toEqual({ pid: first })
    expect(await program.stop()).toBe(0)
    await program.start()
    expect(program.ready().pid).not.toBe(first)
    expect(await program.kill()).toBe(137)
  })

  test("that ends before it is ready fails with the end of its output", async () => {
    const error = await startProgram({ main, args: ["fail"] }).catch((failure) => failure)
    expect(error._tag).toBe("StartFailed")
    expect(error.message).toContain("ended with code 3")
    expect(error.message).toEndWith("line 999")
    expect(error.message).not.toContain("line 700")
  })

  test.each(["SIGKILL", "SIGINT"])("does not outlive a parent that gets %s, even when frozen", async (signal) => {
    await using parent = await startProgram({ main, args: ["parent"] })
    const { child } = parent.ready()
    expect(isAlive(child)).toBe(true)
    process.kill(parent.pid(), signal)
    await eventually(() => !isAlive(child))
  })

  test("that is missing is named, with how to get it", async () => {
    const error = await Effect.runPromise(Effect.flip(findProgram("no-such-program")))
    expect(error).toMatchObject({ _tag: "MissingProgram", message: expect.stringContaining("no-such-program was not") })
  })

  test("gets its arguments as they are", async () => {
    const text = `"$HOME" '托盘' ; *`
    expect(await Effect.runPromise(runToEnd({ name: "echo", command: ["echo", text] }))).toBe(text)
  })
})

test("a URL in the environment replaces a server", async () => {
  process.env.NL_TEST_GIVEN_URL = "redis://127.0.0.1:1"
  expect(await Effect.runPromise(givenOr("NL_TEST_GIVEN_URL", Effect.die("started")))).toBe("redis://127.0.0.1:1")
})

describeWith(["own-postgres"], "PostgreSQL", () => {
  test("keeps its port and data through SIGKILL, freezes open connections, and leaves nothing", async () => {
    await using server = await startPostgres()
    await query(server.url, "create table kept as select 7 as n")
    await server.restart()
    await using sql = new Bun.SQL(server.url, { max: 1 })
    const [{ n, folder }] = await sql`select n, current_setting('data_directory') as folder from kept`
    expect(n).toBe(7)

    await server.freeze()
    const answer = sql`select 1`.then(() => "answered")
    expect(await Promise.race([answer, Bun.sleep(200)])).toBeUndefined()
    await server.thaw()
    expect(await answer).toBe("answered")

    await server.close()
    expect([isAlive(server.pid()), existsSync(folder)]).toEqual([false, false])
  })

  test("gives each caller an empty database", async () => {
    await using one = await freshPostgres()
    await using other = await freshPostgres()
    await query(one.url, "create table mine ()")
    expect(await query(other.url, "select to_regclass('mine') as found")).toEqual([{ found: null }])
  })
})

describeWith(["own-redis"], "Redis", () => {
  test("keeps its port and keys through a stop", async () => {
    await using server = await startRedis()
    const send = async (command, ...args) => {
      const client = new Bun.RedisClient(server.url)
      return client.send(command, args).finally(() => client.close())
    }
    await send("SET", "pallet", "P001")
    await server.stop()
    await server.start()
    expect(await send("GET", "pallet")).toBe("P001")
  })
})
