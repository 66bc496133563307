import { audit, type Records } from "../../services/demo/src/audit.ts"

/** The books, the floor's ledger and the tasks, with what the clients were told and what was done to the site. */
export interface Evidence extends Records {
  readonly created: ReadonlyArray<{ readonly requestId: string; readonly id: string }>
  readonly cancelled: ReadonlyArray<string>
  readonly struck: ReadonlyArray<string>
  readonly wanted: { readonly tasks: number; readonly faults: number }
}

const taskOfOrder = ({ name }: { name: string }) => name.split("-")[0]

/** For each task that a client was given: what the vehicles did and the owners booked, whatever nl-task says. */
function* promises({ created, cancelled, tasks, ledger, books }: Evidence) {
  const stored = Map.groupBy(tasks, ({ requestId }) => requestId)
  const orders = Map.groupBy(ledger.orders, taskOfOrder)
  const journal = [...books.LMS.journal, ...books.WMS.journal].map(({ eventId }) => eventId)
  const bookings = Map.groupBy(journal, (eventId) => eventId.split(":")[0])
  const calledOff = new Set(cancelled)

  for (const { requestId, id } of created) {
    const ids = stored.get(requestId)?.map((task) => task.id) ?? []
    if (ids.join() !== id) yield `${requestId} was acknowledged as task ${id}, and is stored as [${ids.join()}]`
    const sent = orders.get(id) ?? []
    if (sent.length > 1) yield `Task ${id} reached the fleet as ${sent.length} orders`
    const isDelivered = sent.some(({ state }) => state === "finished")
    const [booked, due] = [bookings.get(id)?.join() ?? "", `${id}:${isDelivered ? "FINISH" : "CANCEL"}`]
    if (booked !== due) yield `Task ${id} is booked as [${booked}], not as ${due}`
    if (isDelivered && calledOff.has(id)) yield `Task ${id} was answered as cancelled, and delivered`
  }
  for (const id of new Set(orders.keys()).difference(new Set(created.map((task) => task.id))))
    yield `The fleet ran ${id}, which no client was given`
}

/** So that a run in which little happened cannot pass. */
function* floors({ created, ledger, cancelled, struck, wanted }: Evidence) {
  const reached = {
    "acknowledged tasks": [created.length, wanted.tasks],
    deliveries: [ledger.orders.filter(({ state }) => state === "finished").length, Math.ceil(0.85 * wanted.tasks)],
    cancels: [cancelled.length, Math.floor(0.002 * wanted.tasks)],
    faults: [struck.length, wanted.faults],
  }
  for (const [what, [count, floor]] of Object.entries(reached))
    if (count < floor) yield `Only ${count} ${what}, of at least ${floor}`
}

/** Every broken promise. Empty if the run has passed. */
export const verdict = (evidence: Evidence) => [...floors(evidence), ...promises(evidence), ...audit(evidence)]
