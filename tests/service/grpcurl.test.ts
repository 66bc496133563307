import { expect, test } from "bun:test"
import { $ } from "bun"
import { createRequest, describeGrpcurl, startFakeSite } from "../support/index.ts"

describeGrpcurl("grpcurl", () => {
  test("needs no proto file to list, describe, call and read a typed error", async () => {
    await using site = await startFakeSite()
    const call = (method: string, request: object) =>
      $`grpcurl -plaintext -d ${JSON.stringify(request)} ${site.grpc} ${method}`.nothrow().quiet()
    const create = "nl.task.v1.TransportTaskService/CreateTask"

    expect(await $`grpcurl -plaintext ${site.grpc} list`.text()).toContain(
      "nl.task.v1.TaskAdminService\nnl.task.v1.TransportTaskService",
    )
    expect(
      await $`grpcurl -plaintext ${site.grpc} describe nl.task.v1.TransportTaskService.CancelTask`.text(),
    ).toContain("Repeated: succeeds")
    expect(await call("grpc.health.v1.Health/Check", {}).json()).toEqual({ status: "SERVING" })
    expect((await call(create, createRequest({ requestPayload: { lot: "批次" } })).json()).task.requestPayload).toEqual(
      { lot: "批次" },
    )
    expect((await call(create, createRequest({ bizId: "" }))).stderr.toString()).toMatch(
      /InvalidArgument.*"reason": "INVALID_FIELD".*"field": "biz_id"/s,
    )
  })
})
