import type { ClientOptions, ServerTls } from "@nl-task/grpc"
import type { BrokerOptions } from "@nl-task/pulsar"
import type { Kysely, Transaction } from "kysely"
import type { Handler } from "./handler.ts"

export interface Listener {
  /** "host:port". Port 0 takes a free one. Without a token, only a loopback address is allowed. */
  readonly listen: string
  readonly tls?: ServerTls | undefined
}

export interface MqOptions {
  readonly pulsar: BrokerOptions & { readonly tenant?: string | undefined; readonly namespace?: string | undefined }
  /** A redis:// or rediss:// URL, for the markers. */
  readonly redis: string
  /** nl-task's gRPC address, with this owner's token there. */
  readonly taskService: ClientOptions
  /** How many messages are handled at once. 64 unless set. */
  readonly concurrency?: number | undefined
  /** The wait before a failed message comes again, which doubles up to `maxBackOffMs`. 1 s and 30 s unless set. */
  readonly backOffMs?: number | undefined
  readonly maxBackOffMs?: number | undefined
}

/** What a handler gets beside its callback. With `db: null`, no tables are inferred. */
type TransactionOf<Tables> = [Tables] extends [never] ? undefined : Transaction<Tables>

export interface OwnerOptions<Tables = never, R = never> {
  /** The owner's name in nl-task's configuration. */
  readonly name: string
  /**
   * The owner's database. Each handler runs in a transaction of it, and the inbox makes that happen once. With null
   * there is no inbox: a handler may then run more than once for an event, and must see to that itself.
   */
  readonly db: Kysely<Tables> | null
  readonly handlers: ReadonlyArray<Handler<NoInfer<TransactionOf<Tables>>, R>>
  /** What nl-task must present on grpc and feign. */
  readonly token?: string | undefined
  /** How long a handler may run before it counts as failed and is rolled back. 30 s unless set. */
  readonly handlerTimeoutMs?: number | undefined
  readonly grpc?: Listener | undefined
  /** A server of its own for the feign endpoint, which answers at any path. */
  readonly feign?: Listener | undefined
  readonly mq?: MqOptions | undefined
}
