export * from "./broker.ts"
export type { Consumer, Message } from "./consumer.ts"
export type { Producer } from "./producer.ts"
export { PulsarError } from "./pulsar-error.ts"
