package com.example.owner.callback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import com.example.owner.OwnerProperties;
import com.example.owner.callback.CallbackException.Reason;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import nl.task.v1.EventType;
import nl.task.v1.TaskCallback;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs on the PostgreSQL that SPRING_DATASOURCE_URL names, each test in a schema of its own. */
class CallbackRouterTest {
  private static final OwnerProperties LMS = new OwnerProperties("LMS", null, null, null, null);
  private static final TaskCallback FINISH = callback("FINISH");
  private static final TaskCallback CANCEL = callback("CANCEL");

  private final String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
  private final DataSource database = connect(schema);
  private final JdbcClient jdbc = JdbcClient.create(database);
  private final Inbox inbox = new Inbox(jdbc, new TransactionTemplate(new JdbcTransactionManager(database)));

  @BeforeEach
  void createTables() {
    jdbc.sql("create schema " + schema).update();
    new ResourceDatabasePopulator(new ClassPathResource("inbox.postgres.sql")).execute(database);
    jdbc.sql("create table calls (method text)").update();
  }

  @AfterEach
  void dropTables() {
    jdbc.sql("drop schema " + schema + " cascade").update();
  }

  @Test
  void aDuplicateSucceedsAndBooksNothing() {
    router().settle(FINISH);
    router().settle(FINISH);
    assertThat(committed()).containsExactly("IN finished");
  }

  @Test
  void aRacingDuplicateWaitsAndBooksNothing() {
    race(FINISH, () -> {}).join();
    assertThat(committed()).containsExactly("IN finished");
  }

  @Test
  void aRacingDuplicateBooksIfTheFirstFails() {
    race(FINISH, CallbackRouterTest::fail).join();
    assertThat(committed()).containsExactly("IN finished");
  }

  @Test
  void theOppositeEventIsRefused() {
    router().settle(CANCEL);
    assertRefused(() -> router().settle(FINISH), Reason.WRONG_EVENT, "7:CANCEL is booked, so 7:FINISH cannot be");
    assertThat(committed()).containsExactly("IN cancelled");
  }

  @Test
  void aRacingOppositeEventIsRefused() {
    assertThat(race(CANCEL, () -> {}).handle((done, failure) -> failure).join())
        .hasRootCauseMessage("7:FINISH is booked, so 7:CANCEL cannot be");
    assertThat(committed()).containsExactly("IN finished");
  }

  @Test
  void aFailureRollsBackAndLeavesTheEventToBook() {
    assertRefused(() -> router(CallbackRouterTest::fail).settle(FINISH), Reason.HANDLER_FAILED, "库存不足");
    assertThat(committed()).isEmpty();
    router().settle(FINISH);
    assertThat(committed()).containsExactly("IN finished");
  }

  @Test
  void aSwallowedSqlErrorIsNotConfirmed() {
    var router = router(() -> assertThatExceptionOfType(DataAccessException.class)
        .isThrownBy(() -> jdbc.sql("insert into nowhere values (1)").update()));
    assertRefused(() -> router.settle(FINISH), Reason.HANDLER_FAILED, "transaction is aborted");
  }

  @Test
  void theHandlerCodePicksTheHandler() {
    router().settle(FINISH.toBuilder().setHandlerCode("OUT").build());
    assertThat(committed()).containsExactly("OUT finished");
  }

  @Test
  void anUnknownHandlerIsRefusedAndLeavesTheEventToBook() {
    var unknown = FINISH.toBuilder().setHandlerCode("MOVE").build();
    assertRefused(() -> router().settle(unknown), Reason.UNKNOWN_HANDLER, "LMS has no handler MOVE; it has [IN, OUT]");
    router().settle(FINISH);
    assertThat(committed()).containsExactly("IN finished");
  }

  @Test
  void anEventIdThatContradictsTheEventTypeIsRefused() {
    var mixed = FINISH.toBuilder().setEventId("7:CANCEL").build();
    assertRefused(() -> router().settle(mixed), Reason.INVALID_FIELD, "event_id must be 7:FINISH");
  }

  @Test
  void twoBeansWithOneCodeStopTheStart() {
    new ApplicationContextRunner()
        .withBean(OwnerProperties.class, () -> LMS)
        .withBean(Inbox.class, () -> inbox)
        .withBean("first", Recorder.class, () -> new Recorder("IN", jdbc, () -> {}))
        .withBean("second", Recorder.class, () -> new Recorder("IN", jdbc, () -> {}))
        .withBean(CallbackRouter.class)
        .run(context -> assertThat(context).getFailure().rootCause().hasMessageEndingWith("the handler code IN"));
  }

  /** Notes each call in the transaction, and then does something more. */
  private record Recorder(String handlerCode, JdbcClient jdbc, Runnable then) implements TaskBizCallbackHandler {
    @Override
    public void onFinished(TaskCallback callback) {
      note("finished");
    }

    @Override
    public void onCancelled(TaskCallback callback) {
      note("cancelled");
    }

    private void note(String method) {
      jdbc.sql("insert into calls values (?)").param(handlerCode + " " + method).update();
      then.run();
    }
  }

  /** Holds a finish in its transaction until the rival waits for it, lets it end, and gives the rival's result. */
  private CompletableFuture<Void> race(TaskCallback rival, Runnable end) {
    var holding = new CompletableFuture<Void>();
    var first = inThread(() -> router(() -> {
      holding.complete(null);
      await().atMost(Duration.ofMinutes(1)).until(this::isAnybodyWaiting);
      end.run();
    }).settle(FINISH));
    CompletableFuture.anyOf(holding, first).join();
    var second = inThread(() -> router().settle(rival));
    first.exceptionally(failure -> {
      assertThat(failure).hasRootCauseMessage("库存不足");
      return null;
    }).join();
    return second;
  }

  private boolean isAnybodyWaiting() {
    var select = "select count(*) from pg_stat_activity where application_name = ? and wait_event_type = 'Lock'";
    return jdbc.sql(select).param(schema).query(Integer.class).single() > 0;
  }

  private CallbackRouter router() {
    return router(() -> {});
  }

  private CallbackRouter router(Runnable then) {
    return new CallbackRouter(LMS, List.of(new Recorder("IN", jdbc, then), new Recorder("OUT", jdbc, then)), inbox);
  }

  private List<String> committed() {
    return jdbc.sql("select method from calls").query(String.class).list();
  }

  private static void assertRefused(ThrowingCallable call, Reason reason, String message) {
    assertThatExceptionOfType(CallbackException.class)
        .isThrownBy(call)
        .withMessageContaining(message)
        .returns(reason, CallbackException::reason);
  }

  private static void fail() {
    throw new IllegalStateException("库存不足");
  }

  private static CompletableFuture<Void> inThread(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  private static TaskCallback callback(String outcome) {
    return TaskCallback.newBuilder()
        .setTaskId(7)
        .setEventId("7:" + outcome)
        .setEventType(EventType.valueOf("EVENT_TYPE_" + outcome))
        .setOwnerService("LMS")
        .setHandlerCode("IN")
        .build();
  }

  private static DataSource connect(String schema) {
    var url = System.getenv("SPRING_DATASOURCE_URL");
    assertThat(url).as("SPRING_DATASOURCE_URL, such as jdbc:postgresql://127.0.0.1/lms?user=lms").isNotNull();
    var parameters = "currentSchema=%1$s&ApplicationName=%1$s".formatted(schema);
    return new DriverManagerDataSource(url + (url.contains("?") ? "&" : "?") + parameters);
  }
}
