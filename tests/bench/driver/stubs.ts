import { TaskCallback } from "@nl-task/contracts"
import { grpcStub } from "./grpc.ts"
import { httpStub } from "./http.ts"
import type { Ledger } from "./ledger.ts"

/** An external system that accepts every dispatch at `/tasks`, and every cancel. */
export const fleetStub = (ledger: Ledger) =>
  httpStub<{ id: string; bizId: string }>(({ id, bizId }, url) => {
    if (!url.endsWith("/cancel")) ledger.dispatch(bizId, id)
  })

/** An owner that confirms every callback that is posted to it. */
export const httpOwnerStub = (ledger: Ledger, port = 0) =>
  httpStub<{ bizId: string }>(({ bizId }) => ledger.callback(bizId), port)

export const grpcOwnerStub = (ledger: Ledger) =>
  grpcStub((message) => ledger.callback(TaskCallback.decode(message).bizId))
