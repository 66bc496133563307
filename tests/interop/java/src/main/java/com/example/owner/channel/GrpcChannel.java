package com.example.owner.channel;

import com.example.owner.OwnerProperties;
import com.example.owner.callback.CallbackException;
import com.example.owner.callback.CallbackRouter;
import com.example.owner.client.TaskService;
import com.google.protobuf.Any;
import com.google.rpc.ErrorInfo;
import com.google.rpc.Status;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.StreamObserver;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import nl.task.v1.DoApplyEnterResponse;
import nl.task.v1.DoApplyLeaveResponse;
import nl.task.v1.DoHandleCancelledResponse;
import nl.task.v1.DoHandleFinishedResponse;
import nl.task.v1.DoHandlePickedResponse;
import nl.task.v1.TaskCallback;
import nl.task.v1.TaskCommonServiceGrpc.TaskCommonServiceImplBase;
import org.springframework.stereotype.Component;

/** The grpc channel: serves TaskCommonService. */
@Component
class GrpcChannel extends TaskCommonServiceImplBase implements ServerInterceptor {
  private final CallbackRouter router;
  private final Token token;
  private final InetSocketAddress address;
  private Server server;

  GrpcChannel(OwnerProperties properties, CallbackRouter router, Token token) {
    this.router = router;
    this.token = token;
    this.address = new InetSocketAddress(properties.grpc().address(), properties.grpc().port());
  }

  @PostConstruct
  void start() throws IOException {
    server = NettyServerBuilder.forAddress(address).addService(this).intercept(this).build().start();
  }

  @PreDestroy
  void stop() throws InterruptedException {
    server.shutdown().awaitTermination(15, TimeUnit.SECONDS);
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    try {
      token.check(headers.get(TaskService.AUTHORIZATION));
      return next.startCall(call, headers);
    } catch (CallbackException refusal) {
      var error = toStatus(refusal);
      call.close(error.getStatus(), error.getTrailers());
      return new ServerCall.Listener<>() {};
    }
  }

  @Override
  public void doHandleFinished(TaskCallback callback, StreamObserver<DoHandleFinishedResponse> reply) {
    confirm(reply, () -> router.settle(callback), DoHandleFinishedResponse.getDefaultInstance());
  }

  @Override
  public void doHandleCancelled(TaskCallback callback, StreamObserver<DoHandleCancelledResponse> reply) {
    confirm(reply, () -> router.settle(callback), DoHandleCancelledResponse.getDefaultInstance());
  }

  @Override
  public void doHandlePicked(TaskCallback callback, StreamObserver<DoHandlePickedResponse> reply) {
    confirm(reply, () -> router.picked(callback), DoHandlePickedResponse.getDefaultInstance());
  }

  @Override
  public void doApplyEnter(TaskCallback callback, StreamObserver<DoApplyEnterResponse> reply) {
    answer(reply, () -> router.applyEnter(callback));
  }

  @Override
  public void doApplyLeave(TaskCallback callback, StreamObserver<DoApplyLeaveResponse> reply) {
    answer(reply, () -> DoApplyLeaveResponse.newBuilder().setDecision(router.applyLeave(callback)).build());
  }

  private static <R> void confirm(StreamObserver<R> reply, Runnable work, R confirmation) {
    answer(reply, () -> {
      work.run();
      return confirmation;
    });
  }

  private static <R> void answer(StreamObserver<R> reply, Supplier<R> work) {
    try {
      reply.onNext(work.get());
      reply.onCompleted();
    } catch (CallbackException failure) {
      reply.onError(toStatus(failure));
    }
  }

  private static StatusRuntimeException toStatus(CallbackException failure) {
    var info = ErrorInfo.newBuilder().setDomain("nl.task").setReason(failure.reason().name()).build();
    return StatusProto.toStatusRuntimeException(Status.newBuilder()
        .setCode(failure.reason().grpcCode.value())
        .setMessage(failure.getMessage())
        .addDetails(Any.pack(info))
        .build());
  }
}
