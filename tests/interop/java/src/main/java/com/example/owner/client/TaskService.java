package com.example.owner.client;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.rpc.ErrorInfo;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.MetadataUtils;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import nl.task.v1.Task;
import nl.task.v1.TaskStatus;
import nl.task.v1.TransportTaskServiceGrpc;
import nl.task.v1.TransportTaskServiceGrpc.TransportTaskServiceBlockingStub;
import nl.task.v1.WatchTasksRequest;
import nl.task.v1.WatchTasksResponse;

/** A connection to nl-task. */
public final class TaskService implements AutoCloseable {
  public static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  private final ManagedChannel channel;
  private final TransportTaskServiceBlockingStub stub;

  /** The token is empty for an nl-task that has none. */
  public TaskService(String target, String token) {
    var headers = new Metadata();
    if (!token.isEmpty()) headers.put(AUTHORIZATION, "Bearer " + token);
    channel = Grpc.newChannelBuilder(target, InsecureChannelCredentials.create())
        .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
        .build();
    stub = TransportTaskServiceGrpc.newBlockingStub(channel);
  }

  /** The stub for one call. Its deadline runs from now, so do not keep it. */
  public TransportTaskServiceBlockingStub call() {
    return stub.withDeadlineAfter(30, TimeUnit.SECONDS);
  }

  /** The stream goes on until the gRPC Context in which it was opened is cancelled. */
  public Iterator<WatchTasksResponse> watch(WatchTasksRequest request) {
    return stub.watchTasks(request);
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  public static boolean isFinal(Task task) {
    return task.getStatus() == TaskStatus.TASK_STATUS_FINISHED || task.getStatus() == TaskStatus.TASK_STATUS_CANCELLED;
  }

  /** The stable reason, such as "TASK_NOT_FOUND", or the gRPC code if nl-task did not answer. */
  public static String reasonOf(StatusRuntimeException error) {
    return detailOf(error, ErrorInfo.class).map(ErrorInfo::getReason).orElse(error.getStatus().getCode().name());
  }

  public static <T extends Message> Optional<T> detailOf(StatusRuntimeException error, Class<T> type) {
    try {
      for (var detail : StatusProto.fromStatusAndTrailers(error.getStatus(), error.getTrailers()).getDetailsList()) {
        if (detail.is(type)) return Optional.of(detail.unpack(type));
      }
      return Optional.empty();
    } catch (InvalidProtocolBufferException fault) {
      throw new IllegalStateException("An error's " + type.getSimpleName() + " cannot be read", fault);
    }
  }
}
