package com.example.owner.channel;

import com.example.owner.callback.CallbackException;
import com.example.owner.callback.CallbackException.Reason;
import com.example.owner.callback.CallbackRouter;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.io.InputStream;
import nl.task.v1.ActionDecision;
import nl.task.v1.TaskCallback;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The feign channel: a POST for each callback. */
@RestController
@RequestMapping("/rpc-api/task-callback/handle")
class FeignChannel {
  /** nl-task takes code 0, and nothing else, as a confirmation. */
  record CommonResult(int code, String msg, Object data) {}

  record Answer(String decision, String pointCode) {
    Answer(ActionDecision decision, String pointCode) {
      this(decision.name().replace("ACTION_DECISION_", ""), pointCode);
    }
  }

  private static final int MAX_BODY_BYTES = 4 * 1024 * 1024;

  private final CallbackRouter router;
  private final Token token;

  FeignChannel(CallbackRouter router, Token token) {
    this.router = router;
    this.token = token;
  }

  /** Runs before every mapping, and so also before the OPTIONS request with which nl-task tries its token. */
  @ModelAttribute
  void checkToken(@RequestHeader(required = false) String authorization) {
    token.check(authorization);
  }

  @RequestMapping(method = RequestMethod.OPTIONS)
  void probe() {}

  @PostMapping
  CommonResult handle(InputStream body) throws IOException {
    return new CommonResult(0, "", run(read(body)));
  }

  @ExceptionHandler
  ResponseEntity<CommonResult> refuse(CallbackException failure) {
    int status = failure.reason().httpStatus;
    return ResponseEntity.status(status).body(new CommonResult(status, failure.withReason(), null));
  }

  private Object run(TaskCallback callback) {
    switch (callback.getEventType()) {
      case EVENT_TYPE_APPLY_ENTER -> {
        var answer = router.applyEnter(callback);
        return new Answer(answer.getDecision(), answer.getPointCode());
      }
      case EVENT_TYPE_APPLY_LEAVE -> {
        return new Answer(router.applyLeave(callback), "");
      }
      case EVENT_TYPE_PICKED -> router.picked(callback);
      default -> router.settle(callback);
    }
    return true;
  }

  /** The body is TaskCallback in proto3 JSON, except that eventType has no prefix. */
  private static TaskCallback read(InputStream body) throws IOException {
    var bytes = body.readNBytes(MAX_BODY_BYTES + 1);
    if (bytes.length > MAX_BODY_BYTES) {
      throw new CallbackException(Reason.MESSAGE_TOO_LARGE, "The body is larger than " + MAX_BODY_BYTES + " bytes");
    }
    try {
      if (!(JsonMapper.shared().readTree(bytes) instanceof ObjectNode json)) {
        throw new CallbackException(Reason.MALFORMED_REQUEST, "The body must be a JSON object");
      }
      json.put("eventType", "EVENT_TYPE_" + json.path("eventType").asString(""));
      var callback = TaskCallback.newBuilder();
      // Unknown fields are let through, so that nl-task can be upgraded before its owners.
      JsonFormat.parser().ignoringUnknownFields().merge(json.toString(), callback);
      return callback.build();
    } catch (JacksonException | InvalidProtocolBufferException fault) {
      throw new CallbackException(Reason.MALFORMED_REQUEST, "The body is not a callback: " + fault.getMessage());
    }
  }
}
