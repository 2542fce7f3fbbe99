package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.lake.sql.ParquetView;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.stage.RunningStage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest extends LakeTest {
  /** What a reader that knows nothing of Spark or Lakehop sees. */
  private List<String> duckDb(String expression) throws SQLException {
    String query =
        "SELECT %s FROM read_parquet('%s/**/*.parquet', hive_partitioning = true, union_by_name = true)"
            .formatted(expression, lake());
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = db.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(result.getString(1));
      }
      return rows;
    }
  }

  private Dataset<Row> spark() {
    return rig.spark().read().parquet(lake().toString());
  }

  @Test
  void anyReaderSeesEachRecordOnceThroughACrashAndALostLedger() throws SQLException {
    pipeline(ORDERS, "id", "parquet: lake, partition_by: [region]", "");
    send(order(1, 1, "a/b ü", "new", 1), order(2, 1, "NULL", "new", 1), json("3", "{'id':3}"));
    rig.produce("$in", List.of(order(1, 1, "a/b ü", "new", 1)));
    rig.crashAfterOutput("store");
    assertThat(duckDb("id")).containsExactlyInAnyOrder("1", "2", "3");
    rig.drain();
    loseLedger();
    send(order(4, 1, 1));

    String row = "id || ':' || coalesce(region, 'none')";
    List<String> expected = List.of("1:a/b ü", "1:a/b ü", "2:NULL", "3:none", "4:north");
    assertThat(duckDb(row)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(text(spark(), row)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(faults()).isEmpty();
  }

  @Test
  void aNewColumnIsSeenThoughOlderFilesLackIt() throws SQLException {
    pipeline("id: int", "", "parquet: lake", "");
    rig.drain();
    assertThat(spark().count()).isZero();
    send(json(null, "{'id':1}"));
    pipeline("id: int, the time: timestamp", "", "parquet: lake", "");
    send(json(null, "{'id':2,'the time':'2024-01-01T00:00:01Z'}"), erase(1));

    assertThat(text(spark(), "id", "second(`the time`)"))
        .containsExactlyInAnyOrder("1,null", "2,1");
    assertThat(duckDb("epoch_ms(\"the time\")")).containsExactlyInAnyOrder(null, "1704067201000");
    assertThat(rig.deadLetters()).hasSize(1);
  }

  @Test
  void aWiderTypeIsAppliedForEveryReaderAndANarrowerOneRefused() throws SQLException {
    String to = "parquet: lake, partition_by: [p]";
    pipeline("id: int, p: int, s: 'struct<a: float>'", "", to, "");
    send(json(null, "{'id':1,'p':1,'s':{'a':0.5}}"));
    pipeline(
        "ID: int, p: int, s: 'struct<a: float, b: array<int>>', d: 'decimal(5,2)'", "", to, "");
    send(json(null, "{'ID':2,'p':2,'s':{'b':[7,null]},'d':1.25}"));
    List<Path> before = files(".*parquet");

    pipeline(
        "id: bigint, p: bigint, s: 'struct<a: double, b: array<bigint>>', d: 'decimal(30,3)'",
        "",
        to,
        "");
    send(json(null, "{'id':5000000000,'p':2,'d':0.001}"));
    assertThat(text(spark(), "id", "typeof(id)", "p", "s.a", "s.b[0]", "d"))
        .containsExactlyInAnyOrder(
            "1,bigint,1,0.5,null,null",
            "2,bigint,2,null,7,1.250",
            "5000000000,bigint,2,null,null,0.001");
    assertThat(duckDb("id")).containsExactlyInAnyOrder("1", "2", "5000000000");
    assertThat(files(".*parquet")).containsAll(before).hasSize(3);
    assertThat(faults()).isEmpty();

    pipeline("id: int, p: bigint", "", to, "");
    assertThatThrownBy(rig::drain).hasMessageContaining("column \"id\" is bigint");
  }

  @ParameterizedTest
  @ValueSource(strings = {"007 12", "1.50 1e3 +5 -0 1d NaN"})
  void aStringPartitionThatLooksLikeANumberKeepsItsSpelling(String spaced) throws SQLException {
    List<String> regions = List.of(spaced.split(" "));
    pipeline(ORDERS, "", "parquet: lake, partition_by: [region]", "");
    send(regions.stream().map(region -> order(1, 1, region, "new", 1)).toList());
    assertThat(text(spark(), "region")).containsExactlyInAnyOrderElementsOf(regions);
    assertThat(text(spark().where("region = '" + regions.get(0) + "'"), "id")).hasSize(1);
    assertThat(duckDb("region")).containsExactlyInAnyOrderElementsOf(regions);
  }

  @Test
  void lakehopSqlTellsAnEmptyPartitionValueFromNull() {
    pipeline("id: int, a: string, b: string", "", "parquet: lake, partition_by: [b, a]", "");
    send(
        json(null, "{'id':1,'a':'','b':''}"),
        json(null, "{'id':2,'a':''}"),
        json(null, "{'id':3}"),
        json(null, "{'id':4,'a':'007','b':''}"));
    Write stage = (Write) rig.pipeline().stage("store");
    Dataset<Row> rows =
        ParquetView.of(
                rig.spark(),
                stage.to(),
                () -> Optional.of(StructType.fromDDL("id int, a string, b string")))
            .orElseThrow();
    assertThat(text(rows, "*"))
        .containsExactlyInAnyOrder("1,,", "2,,null", "3,null,null", "4,007,");
    assertThat(text(rows.where("a = '' AND b IS NULL"), "id")).containsExactly("2");
    assertThat(faults()).isEmpty();
  }

  @Test
  void aTrickleOfRecordsWaitsForCompany() {
    pipeline(ORDERS, "id", "parquet: lake", "");
    rig.produce("$in", List.of(order(1, 1, 1), order(2, 1, 1), order(3, 1, 1)));
    RunningStage running = rig.start("store");
    await(() -> Files.exists(lake().resolve("part-000000000.parquet")));
    for (int id = 4; id <= 10; id++) {
      rig.produce("$in", List.of(order(id, 1, 1)));
    }
    running.stop();
    running.ended().join();
    rig.drain();

    assertThat(files("part.*")).hasSize(2);
    assertThat(spark().count()).isEqualTo(10);
  }

  @Test
  void theAuditFindsAFileThatIsGoneDamagedOrDoubled() throws IOException {
    pipeline(ORDERS, "id", "parquet: lake, partition_by: [id]", "");
    send(order(1, 1, 1), order(2, 1, 1), order(3, 1, 1));
    List<Path> files = files(".*parquet");
    Files.delete(files.get(0));
    Files.writeString(files.get(1), "damage");
    Files.copy(files.get(2), files.get(2).resolveSibling("copy.parquet"));

    assertThat(String.join("\n", faults()))
        .contains(files.get(0).getFileName() + " is gone")
        .contains(files.get(1).getFileName() + " is missing or damaged")
        .contains("copy.parquet was not written by this stage");
  }
}
