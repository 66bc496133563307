import { readFileSync } from "node:fs"

/** Deliberate faults in the rules, each with what the checker must then say. */
export const faults = {
  "an unknown order is sent again on a guess": {
    file: "commands/feedback.ts",
    right: `task.status === "ISSUING" && step.rules.system.remembersOrders`,
    wrong: `task.status === "ISSUING"`,
    caught: /sent twice/,
  },
  "an accepted cancel counts as stopped": {
    file: "commands/cancel.ts",
    right: "step.rules.system.cancelIsFinal && step.task.out",
    wrong: "step.task.out",
    caught: /rolled back while a vehicle|but was left at/,
  },
  "the broker's acknowledgement settles a task": {
    file: "commands/callback.ts",
    right: "step.set({ published: step.task.published + 1 })",
    wrong: "confirm(step, { confirmation: { eventId: eventIdOf(step.task) } })",
    caught: /without a confirmation/,
  },
  "a cap lets one more through": {
    file: "admit.ts",
    right: ">= limits.capOf(resource)",
    wrong: "> limits.capOf(resource)",
    caught: /is move \d+ at once of (DOCK|PLAIN)/,
  },
  "a silent system is never asked": {
    file: "commands/order.ts",
    right: "? step.rules.system.askAfterMs : 0",
    wrong: "? 1e12 : 0, step.set({ since: 1e15 }) ?? 0",
    caught: /is stuck/,
  },
  "a carrier's earlier task is ignored": {
    file: "admit.ts",
    right: " && !awaitsCarrier(task)",
    wrong: "",
    caught: /at once of P|later task of its carrier/,
  },
}

// As a preload, this file rewrites one line of the lifecycle as it is loaded.
const fault = faults[process.env.SIMULATION_FAULT]
if (fault) {
  Bun.plugin({
    name: "deliberate fault",
    setup: (build) =>
      void build.onLoad({ filter: new RegExp(`lifecycle/${fault.file}$`) }, ({ path }) => {
        const source = readFileSync(path, "utf8")
        if (!source.includes(fault.right)) throw new Error(`${fault.file} no longer has: ${fault.right}`)
        return { contents: source.replace(fault.right, fault.wrong), loader: "ts" }
      }),
  })
}
