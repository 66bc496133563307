import { cleanText, EventType, type TaskCallback } from "@nl-task/contracts"
import { Effect, Option, Schema } from "effect"
import { hiding } from "../call-failure.ts"
import type { Owner } from "../config/settings.ts"
import { httpCall, type HttpReply } from "../http-call.ts"
import { allow, refused, toAnswer } from "./answer.ts"
import type { Channel } from "./callback-transport.ts"

/** Spring's usual `CommonResult`. */
const readResult = Schema.decodeUnknownOption(
  Schema.fromJsonString(
    Schema.Struct({
      code: Schema.Number,
      msg: Schema.optionalKey(Schema.Unknown),
      data: Schema.optionalKey(Schema.Unknown),
    }),
  ),
)

const readAnswer = Schema.decodeUnknownOption(
  Schema.Struct({
    decision: Schema.Literals(["ALLOW", "WAIT", "REDIRECT"]),
    pointCode: Schema.optionalKey(Schema.NullOr(Schema.String)),
  }),
)

/** As an HTTP status or as `code`, what UNIMPLEMENTED is to gRPC. */
const notImplemented = 501

/** Every field is written, so that a Java bean never sees null. */
const bodyOf = (callback: TaskCallback) =>
  JSON.stringify({
    ...callback,
    eventType: callback.eventType.slice("EVENT_TYPE_".length),
    payload: callback.payload ?? {},
    requestPayload: callback.requestPayload ?? {},
  })

const requestTo = (url: string, { token, tls }: Owner) => ({
  url,
  tls,
  headers: { accept: "application/json", ...(token !== undefined && { authorization: `Bearer ${token}` }) },
})

/** Posts to the owner's HTTP endpoint. */
export const feignChannel = (url: string, owner: Owner): Channel => {
  const request = requestTo(url, owner)
  const { host } = new URL(url)
  const hide = hiding([owner.token])
  const post = (callback: TaskCallback) => httpCall({ ...request, method: "POST", body: bodyOf(callback) })

  const dataOf = ({ status, body }: HttpReply) => {
    const result = Option.getOrUndefined(readResult(body))
    if (result?.code === 0 && status >= 200 && status < 300) return Effect.succeed(result.data)
    const said = result
      ? `code ${result.code}: ${typeof result.msg === "string" ? hide(result.msg) : ""}`
      : `not {"code":0,…} but ${cleanText(hide(body).trim(), 200) || "an empty body"}`
    return Effect.fail(refused(`${host}: HTTP ${status}, ${said}`))
  }

  const isNotImplemented = ({ status, body }: HttpReply) =>
    status === notImplemented || Option.getOrUndefined(readResult(body))?.code === notImplemented

  const answerOf = (data: unknown) =>
    Option.match(readAnswer(data), {
      onSome: ({ decision, pointCode }) =>
        toAnswer({ decision: `ACTION_DECISION_${decision}`, pointCode: pointCode ?? "" }),
      onNone: () => Effect.fail(refused(`${host}: data must be {"decision":"ALLOW|WAIT|REDIRECT","pointCode":…}`)),
    })

  return {
    deliver: (callback) =>
      Effect.as(Effect.flatMap(post(callback), dataOf), { _tag: "Handled", eventId: callback.eventId } as const),
    relay: (action) =>
      Effect.flatMap(post(action), (reply) => {
        if (action.eventType !== EventType.PICKED) return Effect.flatMap(dataOf(reply), answerOf)
        return isNotImplemented(reply) ? Effect.succeed(allow) : Effect.as(dataOf(reply), allow)
      }),
  }
}

/** An OPTIONS request, which reaches no handler. Any answer that does not fault the token or the path will do. */
export const probeFeign = (url: string, owner: Owner): Effect.Effect<void, string> => {
  const { host } = new URL(url)
  const remedy = "Start the owner, or check its url and tls"
  return httpCall({ ...requestTo(url, owner), method: "OPTIONS" }).pipe(
    Effect.mapError(({ message }) => `${message}. ${remedy}`),
    Effect.timeoutOrElse({ duration: owner.timeout, orElse: () => Effect.fail(`${host} does not answer. ${remedy}`) }),
    Effect.flatMap(({ status }) => {
      if (status === 401 || status === 403)
        return Effect.fail(`${host} answers HTTP ${status}. Check the owner's token`)
      return status === 404 ? Effect.fail(`${host} answers HTTP 404. Check the path of the owner's url`) : Effect.void
    }),
  )
}
