package com.example.owner.callback;

import io.grpc.Status;

/** A callback that was not handled. Nothing was committed, unless the commit's own answer was lost. */
public class CallbackException extends RuntimeException {
  /** Reasons of the contract, with the status that each channel gives them. */
  public enum Reason {
    MALFORMED_REQUEST(Status.Code.INVALID_ARGUMENT, 400),
    INVALID_FIELD(Status.Code.INVALID_ARGUMENT, 400),
    UNKNOWN_OWNER(Status.Code.INVALID_ARGUMENT, 400),
    UNKNOWN_HANDLER(Status.Code.INVALID_ARGUMENT, 400),
    WRONG_EVENT(Status.Code.FAILED_PRECONDITION, 400),
    UNAUTHENTICATED(Status.Code.UNAUTHENTICATED, 401),
    HANDLER_FAILED(Status.Code.ABORTED, 409),
    MESSAGE_TOO_LARGE(Status.Code.RESOURCE_EXHAUSTED, 413);

    public final Status.Code grpcCode;
    public final int httpStatus;

    Reason(Status.Code grpcCode, int httpStatus) {
      this.grpcCode = grpcCode;
      this.httpStatus = httpStatus;
    }
  }

  /** gRPC carries the message in trailers, which many clients refuse past 8 KiB. */
  private static final int MAX_CODE_POINTS = 400;

  private final Reason reason;

  public CallbackException(Reason reason, String message) {
    super(clip(message));
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }

  /** For the channels that carry text alone. */
  public String withReason() {
    return reason + ": " + getMessage();
  }

  private static String clip(String text) {
    return text.codePointCount(0, text.length()) <= MAX_CODE_POINTS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_CODE_POINTS)) + "…";
  }
}
