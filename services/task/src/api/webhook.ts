import { cleanText } from "@nl-task/contracts"
import { callOfRequest, isForeignPage, readBody, rpcError, tokenDigest, withRoom } from "@nl-task/grpc"
import { Effect, Result } from "effect"
import { Dispatcher, type Driver, type WebhookReport } from "../dispatch/dispatcher.ts"
import { noticeJob } from "../engine/jobs.ts"
import type { Command } from "../lifecycle/command.ts"
import { type Answer, type Task, taskIdOfOrder } from "../lifecycle/task.ts"
import { fitCode, fitDetails, rawLength } from "../wire/reports.ts"
import { notYours } from "./access.ts"
import { answerTo, fitAction } from "./feedback.ts"
import { Api } from "./services.ts"
import { makeSettling } from "./settling.ts"

export const foreignPage = () =>
  rpcError(
    "PERMISSION_DENIED",
    "Without tokens, only requests to a loopback address from this service's own pages are served",
  )

const fit = (report: WebhookReport): WebhookReport => ({
  ...(report._tag === "Action" ? fitAction(report) : fitDetails(report)),
  externalEventId: fitCode(report.externalEventId),
  orderName: fitCode(report.orderName),
})

/**
 * `POST /webhooks/<system>[/<secret>]`: a vendor's own message, answered in its own words once it is on disk.
 * More may follow in the path, since some vendors append their own to the address that they are given.
 */
export const makeWebhooks = Effect.gen(function* () {
  const { context, authorize } = yield* Api
  const drivers = yield* Dispatcher
  const { settings, engine } = context
  const { hasRested } = makeSettling(context)
  const hasTokens = Object.keys(settings.tokens).length > 0

  const admit = (request: Request, system: string, path: string) => {
    const secret = settings["external-systems"][system]?.["webhook-secret"]
    if (secret !== undefined) {
      if (tokenDigest(`${path}/`.slice(0, secret.length + 2)) === tokenDigest(`/${secret}/`)) return Effect.void
      if (!hasTokens) return Effect.fail(rpcError("UNAUTHENTICATED", "The path lacks this webhook's secret"))
    }
    if (isForeignPage(request, { guarded: hasTokens })) return Effect.fail(foreignPage())
    return Effect.fromResult(authorize(callOfRequest(request), ["external-system"])).pipe(
      Effect.filterOrFail((caller) => caller.role === "anyone" || caller.peer === system, notYours),
    )
  }

  const applyTo = (system: string, orderName: string, command: Command, until?: (task: Task) => boolean) =>
    engine.apply(taskIdOfOrder(orderName) ?? 0, command, {
      isVisible: ({ spec }) => spec.externalSystem === system,
      until,
    })

  /** With its task if it names one, else as a notice of the site. */
  const keep = (system: string, orderName: string, problem: string, body: string) => {
    const [message, raw] = [cleanText(problem), cleanText(body, rawLength)]
    return applyTo(system, orderName, { _tag: "Unreadable", message, raw }).pipe(
      Effect.catchTag("Refusal", () => engine.submit(noticeJob(system, message, raw))),
      Effect.as(message),
    )
  }

  const take = Effect.fnUntraced(function* (
    system: string,
    driver: Driver,
    webhook: NonNullable<Driver["webhook"]>,
    body: string,
  ) {
    const result: { answer?: Answer; error?: string } = {}

    const read = yield* Effect.result(webhook.read(body))
    if (Result.isFailure(read))
      result.error = yield* keep(system, read.failure.orderName ?? "", read.failure.message, body)
    for (const report of Result.getOrElse(read, () => []).map(fit)) {
      const gate = report._tag === "Action" && report.type !== "PICKED" ? report : undefined
      if (gate) result.answer = { decision: "WAIT" }
      // Only a vehicle that takes its answer from this very reply is kept waiting for the owner.
      const until = gate && !driver.abilities.needsRelease ? (task: Task) => hasRested(task, "owner") : undefined
      yield* applyTo(system, report.orderName, report, until).pipe(
        Effect.map(({ task }) => gate && (result.answer = answerTo(task, gate))),
        Effect.catchTag("Refusal", ({ reason, message }) => {
          const problem =
            reason === "TASK_NOT_FOUND" ? `${system} has no order ${report.orderName} from nl-task` : message
          return Effect.map(keep(system, report.orderName, problem, body), (error) => (result.error = error))
        }),
      )
    }
    return Response.json((yield* webhook.acknowledge(body, result)) ?? {})
  })

  return Effect.fnUntraced(function* (request: Request, system: string, path: string) {
    yield* admit(request, system, path)
    const driver = drivers.get(system)
    if (!driver?.webhook)
      return yield* rpcError("UNKNOWN_CALL", "No external system of that name has a webhook mapping")
    const body = yield* readBody(request)
    return yield* withRoom(body.length, take(system, driver, driver.webhook, new TextDecoder().decode(body)))
  })
})
