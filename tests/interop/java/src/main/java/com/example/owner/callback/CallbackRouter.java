package com.example.owner.callback;

import com.example.owner.OwnerProperties;
import com.example.owner.callback.CallbackException.Reason;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import nl.task.v1.ActionDecision;
import nl.task.v1.DoApplyEnterResponse;
import nl.task.v1.TaskCallback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Takes a callback from any channel to the bean with its handler code. Every failure is a CallbackException. */
@Component
public class CallbackRouter {
  private static final Logger log = LoggerFactory.getLogger(CallbackRouter.class);

  private final Map<String, TaskBizCallbackHandler> handlers = new TreeMap<>();
  private final String owner;
  private final Inbox inbox;

  public CallbackRouter(OwnerProperties properties, List<TaskBizCallbackHandler> beans, Inbox inbox) {
    this.owner = properties.name();
    this.inbox = inbox;
    for (var bean : beans) {
      var rival = handlers.putIfAbsent(bean.handlerCode(), bean);
      if (rival != null) {
        throw new IllegalStateException("%s and %s both have the handler code %s"
            .formatted(rival.getClass().getName(), bean.getClass().getName(), bean.handlerCode()));
      }
    }
  }

  /** Books a finish or a cancel. When it returns, the change is committed. */
  public void settle(TaskCallback callback) {
    switch (callback.getEventType()) {
      case EVENT_TYPE_FINISH -> book(callback, "FINISH", TaskBizCallbackHandler::onFinished);
      case EVENT_TYPE_CANCEL -> book(callback, "CANCEL", TaskBizCallbackHandler::onCancelled);
      default -> throw new CallbackException(Reason.INVALID_FIELD, "event_type must be FINISH or CANCEL");
    }
  }

  public void picked(TaskCallback callback) {
    route(callback, handler -> inbox.always(() -> {
      handler.onPicked(callback);
      return null;
    }));
  }

  public DoApplyEnterResponse applyEnter(TaskCallback callback) {
    return route(callback, handler -> inbox.always(() -> handler.onApplyEnter(callback)));
  }

  public ActionDecision applyLeave(TaskCallback callback) {
    boolean mayLeave = route(callback, handler -> inbox.always(() -> handler.mayLeave(callback)));
    return mayLeave ? ActionDecision.ACTION_DECISION_ALLOW : ActionDecision.ACTION_DECISION_WAIT;
  }

  private void book(TaskCallback callback, String outcome, BiConsumer<TaskBizCallbackHandler, TaskCallback> step) {
    var eventId = callback.getTaskId() + ":" + outcome;
    if (!eventId.equals(callback.getEventId())) {
      throw new CallbackException(Reason.INVALID_FIELD, "event_id must be " + eventId);
    }
    route(callback, handler -> {
      inbox.once(callback.getTaskId(), eventId, () -> step.accept(handler, callback));
      return null;
    });
  }

  private <T> T route(TaskCallback callback, Function<TaskBizCallbackHandler, T> work) {
    if (!owner.equalsIgnoreCase(callback.getOwnerService())) {
      throw new CallbackException(Reason.UNKNOWN_OWNER, "This is " + owner + ", not " + callback.getOwnerService());
    }
    var handler = handlers.get(callback.getHandlerCode());
    if (handler == null) {
      throw new CallbackException(Reason.UNKNOWN_HANDLER,
          "%s has no handler %s; it has %s".formatted(owner, callback.getHandlerCode(), handlers.keySet()));
    }
    try {
      return work.apply(handler);
    } catch (CallbackException refusal) {
      throw refusal;
    } catch (RuntimeException failure) {
      log.warn("{} failed on task {}", handler.handlerCode(), callback.getTaskId(), failure);
      var message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
      throw new CallbackException(Reason.HANDLER_FAILED, message);
    }
  }
}
