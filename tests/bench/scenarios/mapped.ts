import { Effect } from "effect"
import type { Contender } from "../contenders/contender.ts"
import { launch, nlTask, type StoreKind } from "../contenders/nl-task.ts"
import { httpStub, post } from "../driver/http.ts"
import { bizIdOfCarrier } from "../driver/requests.ts"
import type { Options } from "../options.ts"
import { type Scenario, variants } from "./scenario.ts"

/** A webhook is answered before the callback is made, so the clock runs on until each task is final. */
const onHikrobot = (options: Options, store: StoreKind): Contender => ({
  name: "hikrobot, with webhooks",
  start: Effect.fnUntraced(function* (ledger) {
    const url = yield* httpStub<{ podCode: string; taskCode: string }>(({ podCode, taskCode }) =>
      ledger.dispatch(bizIdOfCarrier(podCode), taskCode),
    )
    const systems = { ACS: { driver: "hikrobot", url } }
    const running = yield* launch(ledger, options, { store, wire: "json", systems })
    return {
      ...running,
      finish: (taskCode) =>
        post(`${running.url}/webhooks/ACS`, { reqCode: "e1", method: "end", taskCode, robotCode: "1001" }),
      isFinalLater: true,
    }
  }),
})

export const mapped: Scenario = {
  about: "a vendor's preset, whose feedback comes by webhook",
  run: variants("A mapped driver", (options, store) => [
    nlTask("http, unmapped", options, { store, wire: "json" }),
    onHikrobot(options, store),
  ]),
}
