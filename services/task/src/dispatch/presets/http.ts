import type { Mapping } from "../../config/mapping.ts"

const headers = { "idempotency-key": "{$callId}" }

const byStatus = (otherwise: string) => `{
  "outcome": $status >= 200 and $status < 300 ? "accepted" : ${otherwise},
  "message": $status >= 300 ? $summary
}`

/** The plain protocol as a mapping, so that a site writes only what differs from it. */
export const http: Mapping = {
  dispatch: {
    path: "/tasks",
    headers,
    body: "$",
    reply: byStatus(`$status = 409 ? "accepted" : $status = 429 ? "busy" : $status in [400..499] ? "rejected"`),
  },
  ask: {
    method: "GET",
    path: "/tasks/{orderName}",
    reply: `$status = 404 ? "UNKNOWN_ORDER" : $status in [200..299] ? {
      "state": state, "actualPointCode": actualPointCode, "picked": picked, "payload": payload, "message": message
    }`,
  },
  cancel: {
    path: "/tasks/{orderName}/cancel",
    headers,
    body: `{ "reason": reason }`,
    reply: byStatus(`$status = 409 ? "refused" : $status = 404 ? "unknown-order"`),
  },
  redirect: {
    path: "/tasks/{orderName}/destination",
    headers,
    body: `{ "endPointCode": requestedEndPointCode }`,
    reply: byStatus(`$status in [400..499] and $status != 429 ? "refused"`),
  },
}
