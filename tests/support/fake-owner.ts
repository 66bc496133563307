import { ActionDecision, type TaskCallback, TaskCommonServiceService } from "@nl-task/contracts"
import { type Call, implement, RpcError, serveGrpc } from "@nl-task/grpc"
import { Effect } from "effect"
import { closable, testScope } from "./scope.ts"
import { Script } from "./script.ts"
import { freePort } from "./servers.ts"

export type OwnerRequest = TaskCallback & Call

/** An Error, given or thrown, fails the call. Anything else is the fields of the response. */
export type OwnerReply = Error | { readonly decision?: ActionDecision; readonly pointCode?: string }

/** An owner on the `grpc` channel. Unscripted, it confirms every callback and allows every request. */
export const startFakeOwner = () =>
  closable(async (scope) => {
    const callbacks: Array<OwnerRequest> = []
    const script = () => new Script<OwnerRequest, OwnerReply>()
    const scripts = { finished: script(), cancelled: script(), picked: script(), enter: script(), leave: script() }

    const listen = `127.0.0.1:${await freePort()}`
    let serving = testScope()
    let stopping = Promise.withResolvers<Error>()

    const handler = (name: keyof typeof scripts) => (callback: TaskCallback, call: Call) =>
      Effect.tryPromise({
        try: async () => {
          const request = { ...callback, ...call }
          callbacks.push(request)
          const reply = await Promise.race([scripts[name].answer(request), stopping.promise])
          if (reply instanceof Error) throw reply
          return { decision: ActionDecision.ALLOW, pointCode: "", ...reply }
        },
        catch: (error) =>
          error instanceof RpcError
            ? error
            : new RpcError({ code: "INTERNAL", reason: undefined, message: (error as Error).message }),
      })
    const service = implement(TaskCommonServiceService, {
      doHandleFinished: handler("finished"),
      doHandleCancelled: handler("cancelled"),
      doHandlePicked: handler("picked"),
      doApplyEnter: handler("enter"),
      doApplyLeave: handler("leave"),
    })

    const start = async () => {
      serving = testScope()
      stopping = Promise.withResolvers()
      await serving.run(serveGrpc({ listen, services: [service] }))
    }
    const stop = () => {
      stopping.resolve(new Error("The owner has stopped"))
      return serving.close()
    }
    await scope.use({ [Symbol.asyncDispose]: stop })
    await start()

    return {
      ...scripts,
      target: listen,
      /** Its entry under `owners`. */
      settings: { target: listen },
      /** Every call, failed ones too, in the order of arrival. */
      callbacks,
      /** Fails the calls that it holds, and refuses connections until `start`. */
      stop,
      start,
    }
  })
