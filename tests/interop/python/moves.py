"""Reads lines of "order,carrier,from,to,note", creates a task for each, and follows it to its end."""

import os
import sys

import grpc
from google.rpc import error_details_pb2
from grpc_status import rpc_status

from nl.task.v1.task_pb2 import TASK_STATUS_CANCELLED, TASK_STATUS_FINISHED, TaskFilter, TaskStatus
from nl.task.v1.transport_task_service_pb2 import CreateTaskRequest, GetTaskRequest, WatchTasksRequest
from nl.task.v1.transport_task_service_pb2_grpc import TransportTaskServiceStub

METADATA = [("authorization", f"Bearer {os.environ.get('NL_TASK_TOKEN', '')}")]
TIMEOUT_SECONDS = 30


def request_of(line: str) -> CreateTaskRequest:
    order, carrier, start, end, note, *_ = line.split(",", 4) + [""] * 4
    return CreateTaskRequest(
        request_id=order,  # Makes the call safe to repeat.
        owner_service=os.environ.get("NL_OWNER_NAME", "LMS"),
        biz_type="TWO_IN",
        biz_id=order,
        handler_code="LMS_TWO_IN_TASK",
        external_system="ACS",
        vehicle_code=carrier,
        start_point_code=start,
        end_point_code=end,
        request_payload={"note": note},
    )


def move(tasks: TransportTaskServiceStub, request: CreateTaskRequest) -> None:
    events = tasks.WatchTasks(WatchTasksRequest(filter=TaskFilter(biz_id=request.biz_id)), metadata=METADATA)
    try:
        next(events)  # From the first message on, no event is missed.
        task = tasks.CreateTask(request, metadata=METADATA, timeout=TIMEOUT_SECONDS).task
        print("created", task.task_no, flush=True)
        while task.status not in (TASK_STATUS_FINISHED, TASK_STATUS_CANCELLED):
            if (latest := next(events).task).id == task.id:
                task = latest
    finally:
        events.cancel()

    # Tasks in a stream come without their payloads.
    task = tasks.GetTask(GetTaskRequest(task_id=task.id), metadata=METADATA, timeout=TIMEOUT_SECONDS).task
    print(f"{TaskStatus.Name(task.status)} at {task.actual_point_code}: {task.request_payload['note']}", flush=True)


def explain(error: grpc.RpcError) -> None:
    info, bad_request = error_details_pb2.ErrorInfo(), error_details_pb2.BadRequest()
    if status := rpc_status.from_call(error):
        for detail in status.details:
            detail.Unpack(info) or detail.Unpack(bad_request)
    print(f"{info.reason or error.code().name}: {error.details()}", flush=True)
    for violation in bad_request.field_violations:
        print(f"  {violation.field}: {violation.description}", flush=True)


def main() -> None:
    with grpc.insecure_channel(os.environ.get("NL_TASK_TARGET", "127.0.0.1:50051")) as channel:
        tasks = TransportTaskServiceStub(channel)
        for line in sys.stdin:
            try:
                move(tasks, request_of(line.rstrip("\r\n")))
            except grpc.RpcError as error:
                explain(error)


if __name__ == "__main__":
    main()
