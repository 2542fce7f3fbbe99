package dev.lakehop.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.testkit.Message;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad records, changed queries and lost state. */
class FailuresTest extends AggregateCase {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT region, sum(int(status)) AS n FROM $orders GROUP BY 1",
        "SELECT region, sum(nullif(int(status), 0)) AS n FROM $orders WHERE int(status) BETWEEN 1 AND 9 GROUP BY 1",
        "SELECT region, int(max(string(int(status) + 4))) AS n FROM $orders GROUP BY 1",
        "SELECT region, sum(int(status)) AS n FROM (SELECT DISTINCT region, status FROM $orders) GROUP BY 1",
        "SELECT region, sum(int(status)) AS n FROM $orders WHERE id = 1 OR EXISTS (SELECT 1 FROM range(4) r WHERE r.id = $orders.id) OR NOT EXISTS (SELECT 1 FROM range(4)) GROUP BY 1"
      })
  void aRecordThatMakesTheQueryThrowIsSetAside(String sql) {
    given(sql);
    batch(
        order(1, "a", "4", 1, 0),
        order(2, "a", "four", 1, 0),
        new Message("9", "oops"),
        order(3, "a", "5", 1, 0));

    assertThat(applied("n")).containsExactly("9");
    assertThat(reasons()).containsExactlyInAnyOrder(Reason.QUERY, Reason.MALFORMED);
  }

  /** Divides 12 by each of the numbers in a status. */
  public static final class Shares implements Transform {
    @Override
    public Dataset<Row> apply(Dataset<Row> orders) {
      FlatMapFunction<Row, Integer> numbers =
          row -> Stream.of(row.<String>getAs("status").split(" ")).map(Integer::valueOf).iterator();
      MapPartitionsFunction<Integer, Integer> unchanged = all -> all;
      return orders
          .flatMap(numbers, Encoders.INT())
          .mapPartitions(unchanged, Encoders.INT())
          .selectExpr("12 div value AS share");
    }
  }

  @Test
  void aRecordIsSetAsideWholeIfCodeThatGivesManyRowsThrowsOrWhatFollowsDoes() {
    given("", "transform: " + Shares.class.getName());
    batch(order(1, "a", "1 2", 1, 0), order(2, "a", "3 x", 1, 0), order(3, "a", "4 0", 1, 0));

    assertThat(sent("share")).containsExactlyInAnyOrder("12", "6");
    assertThat(reasons()).containsExactly(Reason.QUERY, Reason.QUERY);
  }

  /** Counts by a key that code works out. */
  public static final class ByNumber implements Transform {
    @Override
    public Dataset<Row> apply(Dataset<Row> orders) {
      MapFunction<Row, Integer> number = row -> Integer.valueOf(row.<String>getAs("status"));
      return orders.groupByKey(number, Encoders.INT()).count().toDF("number", "n");
    }
  }

  @Test
  void aRecordWhoseKeyCannotBeWorkedOutIsSetAside() {
    given("", "transform: " + ByNumber.class.getName());
    batch(order(1, "a", "7", 1, 0), order(2, "a", "x", 1, 0), order(3, "a", "7", 1, 0));

    assertThat(applied("number", "n")).containsExactly("7,2");
    assertThat(reasons()).containsExactly(Reason.QUERY);
  }

  /** Cannot reach the database that it needs. */
  public static final class Unconnected implements Transform {
    @Override
    public Dataset<Row> apply(Dataset<Row> orders) {
      MapPartitionsFunction<Row, Integer> connect =
          all -> {
            throw new IOException("no database");
          };
      return orders.mapPartitions(connect, Encoders.INT()).toDF();
    }
  }

  @Test
  void codeThatThrowsWhateverItIsGivenStopsTheStage() {
    given("", "transform: " + Unconnected.class.getName());

    assertThatThrownBy(() -> batch(order(1, "a", 1))).hasMessageContaining("no database");
    assertThat(reasons()).isEmpty();
  }

  @Test
  void aRecordThatOneBranchThrowsOnIsTakenByNone() {
    given("SELECT id AS v FROM $orders UNION ALL SELECT (SELECT 10) div amount FROM $orders");
    batch(order(1, "a", 0), order(2, "a", 2));

    assertThat(sent("v")).containsExactlyInAnyOrder("2", "5");
    assertThat(reasons()).containsExactly(Reason.QUERY);
  }

  @Test
  void aSumThatOverflowsStopsTheStage() {
    given("SELECT sum(id) AS n FROM $orders");

    assertThatThrownBy(() -> batch(order(Long.MAX_VALUE, "a", 1), order(1, "a", 1)))
        .hasMessageContainingAll("aggregate \"sums\" stopped", "overflow");
    assertThat(reasons()).isEmpty();
  }

  @Test
  void aChangedQueryNeedsAResetWhichTakesBackOldResultsAndLetters() {
    given("SELECT region, max(amount) AS m FROM $orders GROUP BY region");
    batch(order(1, "a", 5), order(2, "a", 9), order(3, "b", 9), new Message("4", "oops"));
    given("select region,\n  MAX(amount) as m -- the largest\nfrom $orders group by region;");
    define("SELECT region, min(amount) AS m FROM $orders WHERE region = 'a' GROUP BY region");

    assertThatThrownBy(rig::drain).hasMessageContainingAll("query", "lakehop reset sums");
    assertThat(rig.reset("sums").loss()).isEmpty();
    rig.drain();
    assertThat(applied("region", "m")).containsExactly("a,5.0");
    assertThat(reasons()).containsExactly(Reason.MALFORMED);
  }

  @Test
  void aChangedTimeZoneNeedsAReset() {
    given("SELECT to_date(at) AS day, count(*) AS n FROM $orders GROUP BY 1");
    batch(at(0));
    rest = "timezone: America/New_York";
    define("SELECT to_date(at) AS day, count(*) AS n FROM $orders GROUP BY 1");

    assertThatThrownBy(rig::drain).hasMessageContaining("time zone");
    rig.reset("sums");
    rig.drain();
    assertThat(applied("day")).containsExactly("2023-12-31");
  }

  @Test
  void lostStateStopsTheStageAndAResetSendsEachEventOnce() throws IOException {
    given("SELECT DISTINCT region FROM $orders");
    batch(order(1, "a", 1));
    batch(order(2, "a", 1));
    FileUtils.deleteDirectory(folder.resolve(".lakehop").toFile());

    assertThatThrownBy(() -> batch(order(3, "b", 1)))
        .hasMessageContainingAll("state", "lakehop reset sums");
    rig.reset("sums");
    rig.drain();
    assertThat(sent("region")).containsExactlyInAnyOrder("a", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT sum(ammount) FROM $orders | update | Did you mean "amount"?
          SELECT * FROM ordrs | update | no table "ordrs"
          SELEC 1 | update | line 1 of the SQL
          CREATE TEMP VIEW v AS SELECT 1 FROM nowhere; SELECT 1 | update | no table "nowhere"
          SELECT 1 | update | does not read its topic
          DROP TABLE x | update | must end with a query
          EXECUTE IMMEDIATE 'DROP TABLE x' | update | must end with a query
          SELECT * FROM $orders | complete | Use "mode: append"
          SELECT count(DISTINCT id) FROM $orders | update | size(collect_set(x))
          SELECT count(*) FROM $orders GROUP BY region | append | group by a window
          SELECT count(*) FROM $orders GROUP BY region, session_window(at, '1 minute') | update | sessions merge
          SELECT * FROM $orders ORDER BY id | append | ORDER BY needs
          SELECT * FROM $orders LIMIT 3 | update | LIMIT does not work
          SELECT rank() OVER (ORDER BY id) FROM $orders | update | OVER
          SELECT max(n) FROM (SELECT count(*) n FROM $orders GROUP BY region) | update | one aggregation over another
          SELECT id, id FROM $orders | update | two columns named "id"
          SELECT at - at AS d FROM $orders | update | cannot hold column "d"
          SELECT explode(ids) FROM (SELECT collect_list(id) ids FROM $orders) | update | needs a key
          """)
  void whatCannotRunIsRefusedAtItsLine(String sql, String mode, String advice) {
    define(sql, "mode: " + mode, WATERMARK);

    assertThat(rig.check())
        .singleElement()
        .satisfies(problem -> {
          assertThat(problem.cause()).contains(advice);
          assertThat(problem.line().number()).isEqualTo(11);
        });
  }

  @Test
  void summingUpdatesIsRefused() {
    rest = "  again: {from: {topic: $sums}, sql: 'SELECT sum(n) AS n FROM $sums', to: console}";
    define("SELECT region, count(*) AS n FROM $orders GROUP BY 1");

    assertThat(rig.check()).singleElement().asString().contains("would count rows twice");
  }
}
