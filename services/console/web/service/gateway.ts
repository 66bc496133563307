import * as contract from "@nl-task/contracts"
import { currentToken } from "./session.ts"

/** UNREACHABLE stands for anything but an answer from nl-task itself, such as a time-out or a proxy's error page. */
export class CallError extends Error {
  readonly reason: contract.Reason | "UNREACHABLE"

  constructor(reason: CallError["reason"], message = "") {
    super(message)
    this.reason = reason
  }
}

interface JsonStatus {
  readonly message?: string
  readonly details?: ReadonlyArray<{ readonly reason?: contract.Reason }>
}

const unreachable = (): never => {
  throw new CallError("UNREACHABLE")
}

export interface CallOptions {
  readonly signal?: AbortSignal
  readonly token?: string
}

const post = async (path: string, request: object, { signal, token = currentToken() }: CallOptions) => {
  const response = await fetch(`.${path}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify(request),
    signal,
  }).catch(unreachable)
  if (response.ok) return response
  const status: JsonStatus = await response.json().catch(unreachable)
  throw new CallError(status.details?.find(({ reason }) => reason)?.reason ?? "UNREACHABLE", status.message)
}

type Sparse<T> = { readonly [K in keyof T]?: T[K] extends contract.TaskFilter | undefined ? Partial<T[K]> : T[K] }

interface Method<Request> {
  readonly path: string
  readonly requestSerialize: (request: Request) => unknown
}

const unary =
  (timeoutMs: number) =>
  <Request, Response>({ path }: Method<Request>, reply: { fromJSON: (json: unknown) => Response }) =>
  async (request: Sparse<Request>, options: CallOptions = {}): Promise<Response> => {
    const signal = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(options.signal ? [options.signal] : [])])
    const response = await post(path, request, { ...options, signal })
    return reply.fromJSON(await response.json().catch(unreachable))
  }

const read = unary(8000)
// An action may wait for an owner or an external system, and stopping callbacks waits out a handler.
const act = unary(180_000)

const tasks = contract.TransportTaskServiceService
const admin = contract.TaskAdminServiceService

export const gateway = {
  getOverview: read(admin.getOverview, contract.GetOverviewResponse),
  listTasks: read(tasks.listTasks, contract.ListTasksResponse),
  getTask: read(tasks.getTask, contract.GetTaskResponse),
  listTaskEvents: read(admin.listTaskEvents, contract.ListTaskEventsResponse),
  issueTask: act(tasks.issueTask, contract.IssueTaskResponse),
  cancelTask: act(tasks.cancelTask, contract.CancelTaskResponse),
  changeDestination: act(tasks.changeDestination, contract.ChangeDestinationResponse),
  setPriority: act(admin.setPriority, contract.SetPriorityResponse),
  retryTask: act(admin.retryTask, contract.RetryTaskResponse),
  forceFinishTask: act(admin.forceFinishTask, contract.ForceFinishTaskResponse),
  forceCancelTask: act(admin.forceCancelTask, contract.ForceCancelTaskResponse),
  retryCallbacks: act(admin.retryCallbacks, contract.RetryCallbacksResponse),
  resolveCallback: act(admin.resolveCallback, contract.ResolveCallbackResponse),
  answerAction: act(admin.answerAction, contract.AnswerActionResponse),
  releaseCarrier: act(admin.releaseCarrier, contract.ReleaseCarrierResponse),
  acknowledgeAttention: act(admin.acknowledgeAttention, contract.AcknowledgeAttentionResponse),
  actOnTasks: act(admin.actOnTasks, contract.ActOnTasksResponse),
  pause: act(admin.pause, contract.PauseResponse),
  resume: act(admin.resume, contract.ResumeResponse),
}

/** The messages of WatchTasks, from now on. */
export async function* watchTasks(signal: AbortSignal): AsyncGenerator<contract.WatchTasksResponse, void> {
  const { body } = await post(tasks.watchTasks.path, {}, { signal })
  const reader = (body ?? unreachable()).pipeThrough(new TextDecoderStream()).getReader()
  let rest = ""
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n")
    rest = lines.pop() ?? ""
    for (const line of lines) yield contract.WatchTasksResponse.fromJSON(JSON.parse(line))
  }
}

/** Follows a paged call to its end. */
export async function* pagesOf<Page extends { readonly nextPageToken: string }>(
  call: (pageToken: string) => Promise<Page>,
): AsyncGenerator<Page> {
  let pageToken = ""
  do {
    const page = await call(pageToken)
    yield page
    pageToken = page.nextPageToken
  } while (pageToken)
}
