package com.example.owner.channel;

import com.example.owner.callback.CallbackException;
import com.example.owner.callback.CallbackRouter;
import com.example.owner.client.TaskService;
import io.grpc.StatusRuntimeException;
import java.util.Optional;
import nl.task.v1.CallbackStatus;
import nl.task.v1.GetTaskRequest;
import nl.task.v1.ReceiveCallbackResultRequest;
import nl.task.v1.Task;
import nl.task.v1.TaskCallback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes an outcome from the broker to its confirmation. Returning means ack, and throwing means nack. */
record FiveSteps(TaskService tasks, Markers markers, CallbackRouter router) {
  private static final Logger log = LoggerFactory.getLogger(FiveSteps.class);

  void confirm(TaskCallback callback) {
    var eventId = callback.getEventId();

    // 1. Does the task still wait for this event?
    var task = find(callback).orElse(null);
    if (task == null) {
      log.warn("Dropped a callback: nl-task has no task {} of this owner", callback.getTaskId());
      return;
    }
    if (TaskService.isFinal(task)) {
      // A marker is left over if a report arrived and its reply did not.
      markers.delete(eventId);
      return;
    }
    // An operator who books by hand stops the task's callbacks first.
    if (!task.getEventId().equals(eventId) || task.getCallbackStopped()) return;

    if (!markers.has(eventId)) {
      // 2. The handler. The task may know more of the load than this copy does.
      var point = task.getActualPointCode();
      handle(callback.toBuilder().setActualPointCode(point).setPicked(task.getPicked()).build());
      // 3. From here on, only the report is repeated.
      markers.set(eventId);
    }

    // 4 and 5.
    report(callback, CallbackStatus.CALLBACK_STATUS_SUCCESS, "");
    markers.delete(eventId);
  }

  private Optional<Task> find(TaskCallback callback) {
    try {
      var request = GetTaskRequest.newBuilder().setTaskId(callback.getTaskId()).build();
      return Optional.of(tasks.call().getTask(request).getTask())
          .filter(task -> task.getOwnerService().equalsIgnoreCase(callback.getOwnerService()));
    } catch (StatusRuntimeException error) {
      if (TaskService.reasonOf(error).equals("TASK_NOT_FOUND")) return Optional.empty();
      throw error;
    }
  }

  private void handle(TaskCallback callback) {
    try {
      router.settle(callback);
    } catch (CallbackException failure) {
      report(callback, CallbackStatus.CALLBACK_STATUS_FAILED, failure.withReason());
      throw failure;
    }
  }

  private void report(TaskCallback callback, CallbackStatus result, String errorMessage) {
    tasks.call().receiveCallbackResult(ReceiveCallbackResultRequest.newBuilder()
        .setTaskId(callback.getTaskId())
        .setEventId(callback.getEventId())
        .setResult(result)
        .setErrorMessage(errorMessage)
        .build());
  }
}
