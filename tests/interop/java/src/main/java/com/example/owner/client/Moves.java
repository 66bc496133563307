package com.example.owner.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.util.Structs;
import com.google.protobuf.util.Values;
import com.google.rpc.BadRequest;
import io.grpc.Context;
import io.grpc.StatusRuntimeException;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Objects;
import nl.task.v1.CreateTaskRequest;
import nl.task.v1.GetTaskRequest;
import nl.task.v1.TaskFilter;
import nl.task.v1.WatchTasksRequest;

/** Reads lines of "order,carrier,from,to,note", creates a task for each, and follows it to its end. */
public final class Moves {
  private static final PrintStream out = new PrintStream(System.out, true, UTF_8);

  public static void main(String[] args) {
    var env = System.getenv();
    var target = env.getOrDefault("NL_TASK_TARGET", "127.0.0.1:50051");
    try (var tasks = new TaskService(target, env.getOrDefault("NL_TASK_TOKEN", ""))) {
      new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
        // Closing the context cancels the stream.
        try (var context = Context.current().withCancellation()) {
          context.run(() -> move(tasks, requestOf(line)));
        } catch (StatusRuntimeException error) {
          explain(error);
        }
      });
    }
  }

  private static CreateTaskRequest requestOf(String line) {
    var fields = Arrays.stream(Arrays.copyOf(line.split(",", 5), 5)).map(field -> Objects.toString(field, "")).toList();
    return CreateTaskRequest.newBuilder()
        .setRequestId(fields.get(0)) // Makes the call safe to repeat.
        .setOwnerService(System.getenv().getOrDefault("NL_OWNER_NAME", "LMS"))
        .setBizType("TWO_IN")
        .setBizId(fields.get(0))
        .setHandlerCode("LMS_TWO_IN_TASK")
        .setExternalSystem("ACS")
        .setVehicleCode(fields.get(1))
        .setStartPointCode(fields.get(2))
        .setEndPointCode(fields.get(3))
        .setRequestPayload(Structs.of("note", Values.of(fields.get(4))))
        .build();
  }

  private static void move(TaskService tasks, CreateTaskRequest request) {
    var filter = TaskFilter.newBuilder().setBizId(request.getBizId());
    var events = tasks.watch(WatchTasksRequest.newBuilder().setFilter(filter).build());
    events.next(); // From the first message on, no event is missed.

    var task = tasks.call().createTask(request).getTask();
    out.println("created " + task.getTaskNo());
    while (!TaskService.isFinal(task)) {
      var latest = events.next().getTask();
      if (latest.getId() == task.getId()) task = latest;
    }

    // Tasks in a stream come without their payloads.
    task = tasks.call().getTask(GetTaskRequest.newBuilder().setTaskId(task.getId()).build()).getTask();
    var note = task.getRequestPayload().getFieldsOrThrow("note").getStringValue();
    out.println(task.getStatus() + " at " + task.getActualPointCode() + ": " + note);
  }

  private static void explain(StatusRuntimeException error) {
    out.println(TaskService.reasonOf(error) + ": " + error.getStatus().getDescription());
    var badRequest = TaskService.detailOf(error, BadRequest.class).orElse(BadRequest.getDefaultInstance());
    for (var violation : badRequest.getFieldViolationsList()) {
      out.println("  " + violation.getField() + ": " + violation.getDescription());
    }
  }
}
