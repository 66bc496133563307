import { expect, test } from "bun:test"
import { describeChromium, startFakeSite } from "../support/index.ts"
import { shows, useChromium } from "./browser.ts"

describeChromium("the console's connection", () => {
  const open = useChromium()

  test("it asks for a token, keeps it for the tab, and offers a viewer no action", async () => {
    const tokens = {
      wall: { role: "viewer", token: "viewer-0123456789" },
      desk: { role: "operator", token: "operator-0123456789" },
      LMS: { role: "owner", token: "owner-0123456789" },
    }
    await using site = await startFakeSite({ tokens }, { token: tokens.desk.token })
    const task = await site.create({ held: true })
    await using ui = await open(site, `#/tasks/${task.taskNo}`)
    const signIn = async (token) => {
      await ui.page.locator("[name=token]").fill(token)
      await ui.button("Sign in").click()
    }

    await signIn("wrong")
    await shows(ui.page.getByRole("alert"), "The token is not valid")
    await signIn(tokens.LMS.token)
    await shows(ui.page.getByRole("alert"), "role does not allow")

    await signIn(tokens.wall.token)
    await shows(ui.main, task.taskNo)
    await ui.page.reload()
    await shows(ui.page.getByRole("banner"), "Read-only", "wall")
    expect(await ui.page.evaluate("JSON.stringify([localStorage, document.cookie])")).not.toContain(tokens.wall.token)
    for (const [route, text] of [
      ["#/", "Nothing needs attention"],
      ["#/tasks?statuses=CREATED", "In state for"],
      [`#/tasks/${task.taskNo}`, "Handler"],
    ]) {
      await ui.go(route)
      await shows(ui.main, text)
      expect(await ui.main.getByRole("button").allInnerTexts()).toEqual([])
    }

    await ui.button("Sign out: wall").click()
    expect(await ui.page.evaluate("sessionStorage.length")).toBe(0)
    await signIn(tokens.desk.token)
    await ui.act("Cancel task")
    await shows(ui.panel("History"), "night shift (desk)")
  })

  test("while the service is down it says so, and it catches up by itself", async () => {
    await using site = await startFakeSite()
    const before = await site.create({ held: true })
    await using ui = await open(site, "#/tasks")
    await shows(ui.main, before.taskNo)

    await site.kill()
    await shows(ui.main, "The service cannot be reached", "may be out of date", before.taskNo)
    await shows(ui.page.getByRole("banner"), "Offline")
    await ui.go("#/tasks?statuses=CREATED")
    await shows(ui.panel("Tasks"), "The service cannot be reached")
    expect(await ui.main.innerText()).not.toContain("No task matches")

    await site.start()
    const after = await site.create({ held: true })
    await shows(ui.main, after.taskNo)
    await shows(ui.page.getByRole("banner"), "Live")
    await ui.page.getByRole("alert").waitFor({ state: "detached" })
  })
})
