import { randomBytes } from "node:crypto"

const token = () => randomBytes(24).toString("hex")

/** A first configuration. It says grpc, which needs no broker, so that it serves as it is written. */
export const starter =
  (): string => `# nl-task. This file holds secrets, so keep it readable by the service's user alone.
# Any value can be \${VARIABLE} or \${file:PATH}. docs/configuration.md lists every key.
# After a change, run "nl-task check".
nl:
  task:
    # How owners are called back: grpc, feign (HTTP) or mq (Pulsar). An owner may set its own.
    callback-type: grpc
    # pulsar: { url: "pulsar://127.0.0.1:6650" }

    # Or postgres://user:password@host/database. A relative path starts at this file.
    database: sqlite:data/tasks.db
    # The date in task numbers.
    time-zone: ${Intl.DateTimeFormat().resolvedOptions().timeZone}

    # To serve other hosts, listen on 0.0.0.0 and add tls: { cert: "\${file:cert.pem}", key: "\${file:key.pem}" }
    grpc: { listen: "127.0.0.1:50051" }
    # The console, the JSON gateway, webhooks, /healthz and /metrics.
    http: { listen: "127.0.0.1:8080" }

    # The business services that ask for moves, and book them.
    owners:
      LMS:
        # Its TaskCommonService. For feign, give a url instead.
        target: "127.0.0.1:50061"
        # What nl-task presents to it.
        token: "${token()}"
        # Refuses any other handler code at creation.
        # handlers: [LMS_TWO_IN_TASK]

    # The fleet managers that make the moves.
    external-systems:
      ACS:
        driver: http
        url: "http://127.0.0.1:8090"
        # Only if it knows every order name across its own restarts, and never runs one twice.
        remembers-orders: false

    # How many moves a point may have at once.
    # points: { "IN_*": { cap: 1 } }

    # What callers present, as "authorization: Bearer <token>". The history names the token.
    tokens:
      operator: { role: operator, token: "${token()}" }
      viewer: { role: viewer, token: "${token()}" }
      LMS: { role: owner, token: "${token()}" }
      ACS: { role: external-system, token: "${token()}" }

    # Without this, closed tasks are kept for ever.
    # retention: { purge-after: 90d }
`
