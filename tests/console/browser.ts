import { afterAll, beforeAll, expect } from "bun:test"
import { type Browser, type BrowserContextOptions, chromium, type Locator } from "playwright-core"
import { chromiumPath, eventually } from "../support/index.ts"

/** Waits until an element's text has each of these. */
export const shows = (element: Locator, ...texts: Array<string | RegExp>) =>
  eventually(async () => {
    const shown = await element.innerText()
    for (const text of texts) expect(shown).toMatch(text)
  })

/**
 * One Chromium for the suite. Each page that it opens fails its test on a script error, on a breach of the
 * Content-Security-Policy, and on a request to anything but the service.
 */
export const useChromium = () => {
  let browser: Browser
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath(), args: ["--disable-background-networking"] })
  })
  afterAll(() => browser.close())

  return async (site: { url: string }, route = "", options: BrowserContextOptions = {}) => {
    const context = await browser.newContext({ locale: "en-GB", reducedMotion: "reduce", ...options })
    const page = await context.newPage()
    const faults: Array<string> = []
    const calls: Array<string> = []
    page.on("pageerror", (error) => faults.push(String(error)))
    page.on("console", (message) => {
      // A refused call is logged like this, and some tests want one.
      if (message.type() === "error" && !message.text().startsWith("Failed to load")) faults.push(message.text())
    })
    context.on("request", (request) => {
      if (request.url().startsWith(`${site.url}/`)) calls.push(request.url().split("/").at(-1) ?? "")
      else faults.push(`A request went to ${request.url()}`)
    })
    await page.goto(`${site.url}/${route}`)

    const dialog = page.getByRole("dialog")
    const button = (name: string | RegExp, within: Pick<Locator, "getByRole"> = page) =>
      within.getByRole("button", { name, exact: true })
    /** Signs the open dialog, and presses its main button. */
    const submit = async () => {
      await dialog.getByLabel("Your name").fill("night shift")
      await dialog.getByLabel("Reason").fill("checked on the floor")
      await dialog.locator("[type=submit]").click()
    }
    return {
      page,
      /** The last part of each request's path, in order. */
      calls,
      main: page.getByRole("main"),
      dialog,
      button,
      submit,
      panel: (name: string) => page.getByRole("region", { name, exact: true }),
      go: (to: string) => page.goto(`${site.url}/${to}`),
      /** Opens an action's dialog, fills the fields by their labels (`true` ticks one), and sees it through. */
      act: async (name: string, fields: Record<string, string | true> = {}) => {
        await button(name).click()
        for (const [label, value] of Object.entries(fields)) {
          await (value === true ? dialog.getByLabel(label).check() : dialog.getByLabel(label).fill(value))
        }
        await submit()
        await dialog.waitFor({ state: "detached" })
      },
      [Symbol.asyncDispose]: async () => {
        await context.close()
        expect(faults).toEqual([])
      },
    }
  }
}
