/** The bounds of the contract. docs/limits.md says what happens past each. */
export const limits = {
  messageBytes: 4 * 1024 * 1024,
  /** Requests past this size share `largeRequestsBytes`. */
  smallRequestBytes: 16 * 1024,
  largeRequestsBytes: 32 * 1024 * 1024,
  /** A value takes two bytes to send, and hundreds to decode. Two of the largest payloads have fewer. */
  valuesPerMessage: 300_000,
  payloadBytes: 256 * 1024,
  /** Protobuf runtimes stop at 100 nested messages, and each level of a Struct takes three. */
  payloadDepth: 20,
  codeLength: 200,
  textLength: 2000,
  batchSize: 1000,
  pageSize: 1000,
  bulkSize: 5000,
  successors: 1000,
  pauses: 100,
  notices: 1000,
  watchers: 200,
  eventsPerTask: 1000,
  queuedCommands: 10_000,
  replyBytes: 1024 * 1024,
} as const

/** Makes text from outside fit for any store: bounded, well-formed, and without NUL, which PostgreSQL refuses. */
export const cleanText = (text: string, length: number = limits.textLength): string =>
  (text.length > length ? `${text.slice(0, length - 1)}…` : text).toWellFormed().replaceAll("\0", "\uFFFD")
