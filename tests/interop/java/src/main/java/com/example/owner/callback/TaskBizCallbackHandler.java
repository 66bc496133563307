package com.example.owner.callback;

import nl.task.v1.ActionDecision;
import nl.task.v1.DoApplyEnterResponse;
import nl.task.v1.TaskCallback;

/**
 * What this owner does for the tasks that name one handler code, on any channel.
 *
 * <p>Each method runs in a transaction. If it throws, the transaction is rolled back, nl-task shows the exception's
 * message, and the call is made again.
 */
public interface TaskBizCallbackHandler {
  String handlerCode();

  /** Books the finish, at the actual point. Commits once for a task. */
  void onFinished(TaskCallback callback);

  /** Rolls the move back. Commits once for a task, and never for one that finished. */
  void onCancelled(TaskCallback callback);

  /** The load has left its start point. May be repeated, or late. */
  default void onPicked(TaskCallback callback) {}

  /** May the vehicle enter the callback's point? May be repeated. */
  default DoApplyEnterResponse onApplyEnter(TaskCallback callback) {
    return DoApplyEnterResponse.newBuilder().setDecision(ActionDecision.ACTION_DECISION_ALLOW).build();
  }

  /** May the vehicle leave the callback's point? May be repeated. */
  default boolean mayLeave(TaskCallback callback) {
    return true;
  }
}
