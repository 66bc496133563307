package com.example.owner.stock;

import com.example.owner.callback.TaskBizCallbackHandler;
import com.google.protobuf.Value;
import nl.task.v1.ActionDecision;
import nl.task.v1.DoApplyEnterResponse;
import nl.task.v1.TaskCallback;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The example's business, which yours replaces: it books where each carrier ends up. */
@Component
class TwoInTaskHandler implements TaskBizCallbackHandler {
  private final JdbcClient jdbc;

  TwoInTaskHandler(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @Override
  public String handlerCode() {
    return "LMS_TWO_IN_TASK";
  }

  @Override
  public void onFinished(TaskCallback callback) {
    if (isLocked(callback.getActualPointCode())) {
      throw new IllegalStateException("库位 " + callback.getActualPointCode() + " 已锁定");
    }
    book(callback);
  }

  @Override
  public void onCancelled(TaskCallback callback) {
    book(callback);
  }

  @Override
  public DoApplyEnterResponse onApplyEnter(TaskCallback callback) {
    var decision =
        isLocked(callback.getPointCode()) ? ActionDecision.ACTION_DECISION_WAIT : ActionDecision.ACTION_DECISION_ALLOW;
    return DoApplyEnterResponse.newBuilder().setDecision(decision).build();
  }

  private boolean isLocked(String pointCode) {
    var select = "select exists (select from locked_points where point_code = ?)";
    return jdbc.sql(select).param(pointCode).query(Boolean.class).single();
  }

  private void book(TaskCallback callback) {
    var note = callback.getRequestPayload().getFieldsOrDefault("note", Value.getDefaultInstance()).getStringValue();
    jdbc.sql("insert into bookings (event_id, carrier, point_code, note) values (?, ?, ?, ?)")
        .params(callback.getEventId(), callback.getVehicleCode(), callback.getActualPointCode(), note)
        .update();
  }
}
