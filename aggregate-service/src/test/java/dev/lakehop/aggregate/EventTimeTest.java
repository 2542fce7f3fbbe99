package dev.lakehop.aggregate;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakehop.streaming.deadletter.Reason;
import java.time.Duration;
import java.util.List;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Promise 7: catching up gives the live answer. */
class EventTimeTest extends AggregateCase {
  private static final String BY_MINUTE =
      "SELECT window.start, count(*) AS n FROM $orders GROUP BY window(at, '1 minute')";
  private static final String CHAIN =
      """
        chain:
          from: {topic: $orders}
          mode: append
          %s
          sql: SELECT max(n) AS most FROM (SELECT window, count(*) AS n FROM $orders GROUP BY window(at, '1 minute')) GROUP BY window(window, '1 hour')
          to: {topic: $chain}
      """
          .formatted(WATERMARK);
  private static final long DAY = 86_400;

  private static String minute(int number, int count) {
    return START.plusSeconds(60L * number) + "," + count;
  }

  @Test
  void appendModeSendsEachClosedWindowOnceAndALateRecordIsSetAside() {
    given(BY_MINUTE, "mode: append", WATERMARK);
    batch(at(0), at(30), at(70), at(600));
    batch(at(10), at(545));
    batch(at(700));

    assertThat(sent("start", "n"))
        .containsExactlyInAnyOrder(minute(0, 2), minute(1, 1), minute(9, 1));
    assertThat(reasons()).containsExactly(Reason.LATE);
  }

  @Test
  void timesBefore1970CountAndCloseAsOthersDo() {
    rest = CHAIN;
    long before = -60 * 365 * DAY;
    given(BY_MINUTE, "mode: append", WATERMARK);
    batch(at(before), at(before + 30));
    batch(at(before + 10), at(before + 9000));
    batch(at(before + 20));

    assertThat(sent("start", "n")).containsExactly(START.plusSeconds(before) + ",3");
    assertThat(rig.records("$chain")).extracting(m -> m.fields("most")).containsExactly("3");
    assertThat(reasons()).containsExactly(Reason.LATE, Reason.LATE);
  }

  @Test
  void aRecordIsLateOnlyIfAllThatItCouldChangeIsClosed() {
    given(
        "SELECT window.start, count(*) AS n FROM $orders WHERE id < -999 OR EXISTS (SELECT 1 FROM VALUES ('north') v(code) WHERE code = region) GROUP BY window(at, '10 minutes', '5 minutes')",
        WATERMARK);
    batch(at(480), at(470));
    batch(order(4, "south", "new", 1, 480));
    batch(at(10), at(-400), order(5, "south", "new", 1, -400));

    assertThat(applied("start", "n")).containsExactlyInAnyOrder(minute(0, 3), minute(5, 2));
    assertThat(reasons()).containsExactly(Reason.LATE);
  }

  @Test
  void nothingIsLateForAGroupingWithoutEventTime() {
    given(
        "SELECT region, count(*) AS n FROM (SELECT DISTINCT id, region FROM $orders) GROUP BY 1",
        WATERMARK);
    batch(at(9000), at(9001));
    batch(at(0));

    assertThat(applied("n")).containsExactly("3");
  }

  @Test
  void oneAbsurdTimestampClosesNoWindow() {
    given(BY_MINUTE, WATERMARK);
    batch(at(100 * DAY), at(0), at(1), at(200 * DAY), at(36_500 * DAY));
    batch(at(2));
    assertThat(reasons()).containsExactly(Reason.FUTURE);

    batch(at(300 * DAY), at(300 * DAY + 1));
    batch(at(3));
    assertThat(reasons()).containsExactly(Reason.FUTURE, Reason.LATE);
  }

  @Test
  void aSlowPartitionHoldsTheWatermarkBackUntilItIsIdle() {
    partitions = 2;
    given(BY_MINUTE, "mode: append", "watermark: {column: at, delay: 1m, idle: 1d}");
    rig.produce("$orders", 0, List.of(at(0), at(9000)));
    rig.drain();
    rig.produce("$orders", 1, List.of(at(1), at(2)));
    rig.drain();
    assertThat(sent("n")).isEmpty();

    define(BY_MINUTE, "mode: append", "watermark: {column: at, delay: 1m, idle: 100ms}");
    rig.start("sums");
    await().atMost(Duration.ofMinutes(1)).until(() -> !sent("n").isEmpty());
    assertThat(sent("start", "n")).containsExactly(minute(0, 3));
  }

  @Test
  void sessionsAndChainedWindowsClose() {
    rest = CHAIN;
    given(
        "SELECT session_window.start, count(*) AS n FROM $orders GROUP BY region, session_window(at, '2 minutes')",
        "mode: append",
        WATERMARK);
    batch(at(0), at(50), at(600));
    batch(at(660), at(9000));
    batch(at(5), at(8940));

    assertThat(sent("start", "n")).containsExactlyInAnyOrder(minute(0, 2), minute(10, 2));
    assertThat(rig.records("$chain")).extracting(m -> m.fields("most")).containsExactly("2");
    assertThat(reasons()).containsExactly(Reason.LATE, Reason.LATE, Reason.LATE);
  }

  /** Drops repeated ids, on the DataFrame API. */
  public static final class Once implements Transform {
    @Override
    public Dataset<Row> apply(Dataset<Row> orders) {
      return orders
          .filter((FilterFunction<Row>) row -> Integer.parseInt(row.getAs("status")) > 0)
          .dropDuplicatesWithinWatermark("id")
          .select(col("id"));
    }
  }

  @Test
  void aTransformDropsRepeatsAndItsOwnCodeMayThrow() {
    given("", "transform: " + Once.class.getName(), "mode: append", WATERMARK);
    batch(order(1, "a", "1", 1, 500), order(1, "a", "1", 1, 501), order(2, "a", "x", 1, 502));
    batch(order(1, "a", "1", 1, 502), order(3, "a", "1", 1, 0), order(4, "a", "1", 1, 503));

    assertThat(sent("id")).containsExactlyInAnyOrder("1", "4");
    assertThat(reasons()).containsExactly(Reason.QUERY, Reason.LATE);
  }

  /** Counts each id once. */
  public static final class OnceByHour implements Transform {
    @Override
    public Dataset<Row> apply(Dataset<Row> orders) {
      return orders
          .dropDuplicates("id")
          .groupBy(org.apache.spark.sql.functions.window(col("at"), "1 hour"))
          .count();
    }
  }

  @Test
  void whatSparkDropsAmongRepeatsIsSetAsideAndNotLost() {
    given("", "transform: " + OnceByHour.class.getName(), WATERMARK);
    batch(at(1800), at(1801));
    batch(at(1802));
    batch(at(1200));

    assertThat(applied("count")).containsExactly("3");
    assertThat(reasons()).containsExactly(Reason.LATE);
  }

  @Test
  void windowsFollowTheTimeZoneOrAreRefused() {
    String byDay = "SELECT window.start, count(*) AS n FROM $orders GROUP BY window(at, '1 day')";
    rest = "timezone: Asia/Kolkata";
    given(byDay);
    batch(at(0), at(19 * 3600));
    assertThat(applied("start"))
        .containsExactlyInAnyOrder("2023-12-31T18:30:00Z", "2024-01-01T18:30:00Z");

    rest = "timezone: America/New_York";
    define(byDay);
    assertThat(rig.check()).singleElement().asString().contains("America/New_York", "date_trunc");
    define(BY_MINUTE);
    assertThat(rig.check()).isEmpty();
  }
}
