package com.example.owner.callback;

import com.example.owner.callback.CallbackException.Reason;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Makes a callback that arrives at least once take effect exactly once. The table is that of inbox.postgres.sql. */
@Component
public class Inbox {
  private final JdbcClient jdbc;
  private final TransactionTemplate transactions;

  public Inbox(JdbcClient jdbc, TransactionTemplate transactions) {
    this.jdbc = jdbc;
    this.transactions = transactions;
  }

  /** Runs the booking in a transaction, unless one has committed for this event. Refuses the task's other event. */
  public void once(long taskId, String eventId, Runnable booking) {
    always(() -> {
      if (claim(taskId, eventId)) booking.run();
      else requireBooked(taskId, eventId);
      return null;
    });
  }

  public <T> T always(Supplier<T> work) {
    return transactions.execute(transaction -> {
      T result = work.get();
      // If the work has swallowed an SQL error, PostgreSQL answers COMMIT by rolling back, and calls that success.
      jdbc.sql("select 1").query().singleValue();
      return result;
    });
  }

  /** Waits while another transaction holds the task's key. */
  private boolean claim(long taskId, String eventId) {
    var insert = "insert into nl_task_inbox (task_id, event_id) values (?, ?) on conflict (task_id) do nothing";
    return jdbc.sql(insert).params(taskId, eventId).update() == 1;
  }

  private void requireBooked(long taskId, String eventId) {
    var select = "select event_id from nl_task_inbox where task_id = ?";
    var booked = jdbc.sql(select).param(taskId).query(String.class).single();
    if (!booked.equals(eventId)) {
      throw new CallbackException(Reason.WRONG_EVENT, booked + " is booked, so " + eventId + " cannot be");
    }
  }
}
