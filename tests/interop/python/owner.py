"""Serves TaskCommonService, and books each task once in SQLite."""

import hmac
import os
import signal
import sqlite3
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import grpc
from grpc import ServicerContext, StatusCode

from nl.task.v1 import task_common_service_pb2 as messages
from nl.task.v1.task_common_service_pb2 import TaskCallback
from nl.task.v1.task_common_service_pb2_grpc import TaskCommonServiceServicer, add_TaskCommonServiceServicer_to_server
from nl.task.v1.task_pb2 import ACTION_DECISION_ALLOW, ACTION_DECISION_WAIT


class Owner(TaskCommonServiceServicer):
    def __init__(self, database: str) -> None:
        self.database = database

    def DoHandleFinished(self, callback: TaskCallback, context: ServicerContext):
        def finish(db: sqlite3.Connection, callback: TaskCallback) -> None:
            if is_locked(db, callback.actual_point_code):
                context.abort(StatusCode.ABORTED, f"库位 {callback.actual_point_code} 已锁定")
            book(db, callback)

        self.once(callback, context, finish)
        return messages.DoHandleFinishedResponse()

    def DoHandleCancelled(self, callback: TaskCallback, context: ServicerContext):
        self.once(callback, context, book)
        return messages.DoHandleCancelledResponse()

    def DoHandlePicked(self, callback: TaskCallback, context: ServicerContext):
        return messages.DoHandlePickedResponse()

    def DoApplyEnter(self, callback: TaskCallback, context: ServicerContext):
        with self.transaction() as db:
            locked = is_locked(db, callback.point_code)
        return messages.DoApplyEnterResponse(decision=ACTION_DECISION_WAIT if locked else ACTION_DECISION_ALLOW)

    def DoApplyLeave(self, callback: TaskCallback, context: ServicerContext):
        return messages.DoApplyLeaveResponse(decision=ACTION_DECISION_ALLOW)

    def once(self, callback: TaskCallback, context: ServicerContext, booking: Callable) -> None:
        """Runs the booking in a transaction, unless one has committed for this event. Refuses the other event."""
        if callback.handler_code != "LMS_TWO_IN_TASK":
            context.abort(StatusCode.INVALID_ARGUMENT, f"This owner has no handler {callback.handler_code}")
        with self.transaction() as db:
            # Waits while another transaction writes.
            claim = "insert into nl_task_inbox (task_id, event_id) values (?, ?) on conflict (task_id) do nothing"
            if db.execute(claim, (callback.task_id, callback.event_id)).rowcount == 1:
                booking(db, callback)
                return
            [(booked,)] = db.execute("select event_id from nl_task_inbox where task_id = ?", (callback.task_id,))
            if booked != callback.event_id:
                context.abort(StatusCode.FAILED_PRECONDITION, f"{booked} is booked, so {callback.event_id} cannot be")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Commits at the end, and rolls back on an exception, which is how context.abort leaves."""
        with closing(sqlite3.connect(self.database, timeout=30)) as db, db:
            yield db


def is_locked(db: sqlite3.Connection, point_code: str) -> bool:
    return bool(db.execute("select 1 from locked_points where point_code = ?", (point_code,)).fetchall())


def book(db: sqlite3.Connection, callback: TaskCallback) -> None:
    note = dict(callback.request_payload).get("note", "")
    db.execute(
        "insert into bookings (event_id, carrier, point_code, note) values (?, ?, ?, ?)",
        (callback.event_id, callback.vehicle_code, callback.actual_point_code, note),
    )


class RequireToken(grpc.ServerInterceptor):
    """Whoever can call an owner can book its stock."""

    def __init__(self, token: str) -> None:
        self.expected = f"Bearer {token}".encode()

    def intercept_service(self, continuation, call):
        given = dict(call.invocation_metadata).get("authorization", "")
        if hmac.compare_digest(given.encode(), self.expected):
            return continuation(call)
        return grpc.unary_unary_rpc_method_handler(
            lambda _, context: context.abort(StatusCode.UNAUTHENTICATED, "Send this owner's token")
        )


def main() -> None:
    token = os.environ.get("NL_OWNER_TOKEN", "")
    if len(token) < 16:
        sys.exit("NL_OWNER_TOKEN needs 16 or more characters")
    listen = os.environ.get("NL_OWNER_LISTEN", "127.0.0.1:50061")

    server = grpc.server(ThreadPoolExecutor(max_workers=8), interceptors=[RequireToken(token)])
    add_TaskCommonServiceServicer_to_server(Owner(os.environ.get("DATABASE_FILE", "lms.db")), server)
    server.add_insecure_port(listen)
    server.start()
    signal.signal(signal.SIGTERM, lambda *_: server.stop(grace=15))
    print("ready on", listen, flush=True)
    server.wait_for_termination()


if __name__ == "__main__":
    main()
