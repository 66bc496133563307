import { expect, test } from "bun:test"
import { verdict } from "./verdict.ts"

/** One pallet, shipped through one fault. */
const sound = () => ({
  wanted: { tasks: 1, faults: 1 },
  struck: ["replica killed"],
  created: [{ requestId: "R1", id: "7" }],
  cancelled: [],
  tasks: [
    {
      id: "7",
      taskNo: "T7",
      requestId: "R1",
      ownerService: "WMS",
      eventId: "7:FINISH",
      status: "TASK_STATUS_FINISHED",
    },
  ],
  loads: [{ pallet: "P1", sku: "BOLT", quantity: 5, point: "B1" }],
  ledger: {
    orders: [{ name: "7", system: "RCS", state: "finished", dispatches: 1 }],
    carriers: { P1: "OUT" },
    emptyPicks: [],
    peaks: { systems: {}, points: {}, carriers: { P1: 1 } },
  },
  books: {
    LMS: { points: [], pallets: [], orders: [], journal: [] },
    WMS: {
      points: [{ code: "OUT" }],
      pallets: [{ code: "P1", point: "OUT" }],
      orders: [{ bizId: "1", pallet: "P1", status: "DONE" }],
      journal: [{ eventId: "7:FINISH" }],
      stock: [{ sku: "BOLT", available: 0, reserved: 0, shipped: 5, lost: 0 }],
    },
  },
})

test("a sound run passes", () => expect(verdict(sound())).toEqual([]))

test.each([
  ["a lost task", ({ tasks }) => tasks.pop(), "is stored as []"],
  ["a task created twice", ({ tasks }) => tasks.push({ ...tasks[0], id: "8" }), "is stored as [7,8]"],
  ["a task left open", ({ tasks }) => (tasks[0].status = "TASK_STATUS_FAILED"), "is still"],
  ["an order sent twice", ({ ledger }) => ledger.orders[0].dispatches++, "2 times"],
  ["a second order", ({ ledger }) => ledger.orders.push({ ...ledger.orders[0], name: "7-2" }), "as 2 orders"],
  ["a move that nobody asked for", ({ ledger }) => ledger.orders.push({ name: "9" }), "no client was given"],
  ["a finish without a delivery", ({ ledger }) => (ledger.orders[0].state = "cancelled"), "not as 7:CANCEL"],
  ["a delivery after a cancel", ({ cancelled }) => cancelled.push("7"), "answered as cancelled"],
  ["a double booking", ({ books }) => books.WMS.journal.push({ eventId: "7:FINISH" }), "[7:FINISH,7:FINISH]"],
  ["a missing booking", ({ books }) => books.WMS.journal.pop(), "booked as []"],
  ["wrong stock", ({ books }) => books.WMS.stock[0].shipped++, "6 of BOLT shipped"],
  ["too few tasks", ({ wanted }) => (wanted.tasks = 1000), "Only 1 acknowledged tasks"],
  ["too few cancels", ({ wanted }) => (wanted.tasks = 1000), "Only 0 cancels"],
  ["an idle fleet", ({ ledger }) => ledger.orders.pop(), "Only 0 deliveries"],
  ["too few faults", ({ struck }) => struck.pop(), "Only 0 faults"],
])("%s fails the run", (_, spoil, words) => {
  const evidence = sound()
  spoil(evidence)
  expect(verdict(evidence).join("\n")).toContain(words)
})
