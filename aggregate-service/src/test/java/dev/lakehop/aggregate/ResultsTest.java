package dev.lakehop.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.host.RowsOnShow;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.testkit.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.spark.sql.ForeachWriter;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Modes, keys and sinks. */
class ResultsTest extends AggregateCase {
  private static final String BY_REGION =
      "SELECT region, sum(amount) AS n FROM $orders GROUP BY region";

  @Test
  void aCrashAfterTheOutputCountsNothingTwice() {
    given(BY_REGION);
    batch(order(1, "north", 1), order(2, "south", 2));
    rig.produce("$orders", List.of(order(3, "south", 4)));
    rig.crashAfterOutput("sums");
    batch(order(4, "south", 8));

    assertThat(sent("region", "n"))
        .containsExactlyInAnyOrder("north,1.0", "south,2.0", "south,6.0", "south,14.0");
  }

  @Test
  void aCrashBeforeSparksOwnCommitCountsNothingTwice() throws IOException {
    given(BY_REGION);
    batch(order(1, "north", 1));
    batch(order(2, "north", 2));
    try (Stream<Path> files = Files.walk(folder)) {
      Files.delete(files.filter(file -> file.endsWith("commits/1")).findFirst().orElseThrow());
    }
    batch(order(3, "north", 4));

    assertThat(sent("n")).containsExactly("1.0", "3.0", "7.0");
    assertThat(rig.observe("sums").ledger().total()).isEqualTo(new Counts(3, 3, 0));
  }

  @Test
  void groupsThatDifferHaveKeysThatDifferEvenIfNotSelected() {
    given("SELECT count(*) AS n FROM $orders GROUP BY region");
    batch(order(1, null, 1), order(2, "\\N", 1), order(3, "", 1), order(4, "null", 1));

    assertThat(rig.applied("$sums"))
        .extracting(Message::key)
        .containsExactlyInAnyOrder("\\N", "\\\\N", "", "null");
  }

  @Test
  void literalsAndArithmeticFollowTheTimeZoneAndAnsiMode() {
    rest = "timezone: Asia/Tokyo";
    given("SELECT id, 1 / amount AS part FROM $orders WHERE at = timestamp '2024-01-01 09:00:00'");
    batch(order(1, "a", 2), order(2, "a", 0));

    assertThat(sent("id", "part")).containsExactly("1,0.5");
    assertThat(reasons()).containsExactly(Reason.QUERY);
  }

  @Test
  void theTimeAndRandomValuesAreNewForEachBatch() {
    given("SELECT string(current_timestamp()) AS now, uuid() AS id FROM $orders");
    batch(at(1));
    assertThat(sent("now")).singleElement().asString().startsWith("20");
    batch(at(2));

    assertThat(sent("now")).hasSize(2).doesNotHaveDuplicates();
    assertThat(sent("id")).doesNotHaveDuplicates();
  }

  @Test
  void aTotalHasTheEmptyKey() {
    given("SELECT count(*) AS n FROM $orders");
    batch(at(1), at(2));

    assertThat(rig.applied("$sums")).containsExactly(new Message("{}", "{\"n\":2}"));
  }

  @Test
  void aRowThatNoLongerMeetsHavingIsDeleted() {
    given(
        "SELECT region, 6 div (3 - count(*)) AS x FROM $orders GROUP BY region HAVING count(*) < 3");
    batch(order(1, "north", 1), order(2, "south", 1));
    batch(order(3, "north", 1), order(4, "north", 1));

    assertThat(applied("region", "x")).containsExactly("south,3");
  }

  @Test
  void aRowThatLeavesATopListIsDeletedOnce() {
    given(BY_REGION + " ORDER BY n DESC LIMIT 2", "mode: complete");
    batch(order(1, "a", 1), order(2, "b", 2));
    rig.produce("$orders", List.of(order(3, "c", 3)));
    rig.crashAfterOutput("sums");
    batch(order(4, "c", 1));

    assertThat(applied("region")).containsExactlyInAnyOrder("b", "c");
    assertThat(sent("region")).containsOnlyOnce("delete a");
  }

  @Test
  void aQueryWithoutGroupingPassesEventsOn() {
    given("SELECT id, explode(split(region, ' ')) AS word FROM $orders WHERE amount > 1");
    batch(order(1, "a b", 2), order(2, "c", 1), new Message("3", null));

    assertThat(sent("id", "word")).containsExactly("1,a", "1,b");
    assertThat(reasons()).isEmpty();
  }

  @Test
  void updatesCanBeFilteredByAnotherStageWithTheirDeletes() {
    rest =
        "  small: {from: {topic: $sums}, sql: 'SELECT n * 2 AS twice FROM $sums WHERE n < 5', to: {topic: $small}}";
    given(BY_REGION + " HAVING n <> 3");
    batch(order(1, "a", 1), order(2, "b", 1), order(3, null, 1), order(4, "d", 1));
    batch(order(5, "a", 9), order(6, null, 2), order(7, "d", 1));

    assertThat(rig.applied("$small"))
        .extracting(m -> m.key() + "," + m.fields("twice"))
        .containsExactlyInAnyOrder("b,2.0", "d,4.0");
  }

  @Test
  void aLookupTableIsJoinedBeforeOrAfterTheGrouping() {
    rig.write("regions.csv", "code,name,factor\nn,\"North \"\"A\"\"\",2\ns,South,0\n");
    String view = "CREATE TEMPORARY VIEW r USING csv OPTIONS (path 'regions.csv', header true);";
    rest =
        "  after: {from: {topic: $orders}, to: {topic: $after}, sql: \"%s SELECT name, n FROM (%s) JOIN r ON code = region\"}"
            .formatted(view, BY_REGION);
    given(
        view
            + "SELECT name, sum(amount div int(factor)) AS n FROM $orders JOIN r ON code = region GROUP BY 1");
    batch(order(1, "n", 4), order(2, "s", 1), order(3, "x", 1));

    assertThat(applied("name", "n")).containsExactly("North \"A\",2");
    assertThat(reasons()).containsExactly(Reason.QUERY);
    assertThat(rig.applied("$after"))
        .extracting(m -> m.fields("name", "n"))
        .containsExactlyInAnyOrder("North \"A\",4.0", "South,1.0");
  }

  @Test
  void aFileIsNamedInTheQueryItself() {
    rig.write("names.csv", "code,name\nn,North\n");
    rig.spark().sql("SELECT 'n' AS code, 3 AS factor").write().parquet(folder + "/factors");
    given(
        "SELECT name, factor FROM $orders JOIN csv.`names.csv` c ON c.code = region JOIN parquet.`factors` p ON p.code = region");
    batch(order(1, "n", 4), order(2, "s", 1));

    assertThat(sent("name", "factor")).containsExactly("North,3");
  }

  @Test
  void aTopicOfRawTextIsSeenAsKeyAndValue() {
    rig.pipeline(
        """
        topics: {$raw: {format: text}}
        aggregate:
          sums: {from: {topic: $raw}, sql: "SELECT key, upper(value) AS v FROM $raw", to: console}
        """);
    rig.drain();
    rig.produce("$raw", List.of(new Message("k", "zoë {")));
    rig.drain();

    assertThat(rig.out()).isEqualTo("{\"key\":\"k\",\"v\":\"ZOË {\"}\n");
  }

  @Test
  void theMemorySinkShowsACompleteResultAgainAfterARestart() {
    given(BY_REGION, "mode: complete", "to: memory");
    batch(order(1, "north", 5));
    RowsOnShow shown = (RowsOnShow) rig.start("sums").sink().orElseThrow();

    await().atMost(Duration.ofMinutes(1)).until(() -> !shown.rows().isEmpty());
    assertThat(shown.rows()).containsExactly("{\"region\":\"north\",\"n\":5.00}");
  }

  /** Notes what it is given. */
  public static final class Collecting extends ForeachWriter<Row> {
    static final List<String> SEEN = new CopyOnWriteArrayList<>();
    private long batch;

    @Override
    public boolean open(long task, long batchNumber) {
      batch = batchNumber;
      return true;
    }

    @Override
    public void process(Row row) {
      SEEN.add(batch + ":" + row.getAs("region") + ":" + row.getDecimal(1));
    }

    @Override
    public void close(Throwable failure) {}
  }

  @Test
  void aForeachSinkSeesARepeatedBatchUnderTheSameNumber() {
    given(BY_REGION + " HAVING n > 0", "to: {foreach: '" + Collecting.class.getName() + "'}");
    rig.produce("$orders", List.of(order(1, "north", 1)));
    rig.crashAfterOutput("sums");
    batch(order(2, "north", 1));

    assertThat(Collecting.SEEN).containsExactly("0:north:1.00", "0:north:1.00", "1:north:2.00");
  }
}
