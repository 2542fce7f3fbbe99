package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.exporter.IncrementalExporter;
import dev.lakehop.lake.changes.HudiChanges;
import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.sql.LakeSql;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Location;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.testkit.Message;
import dev.lakehop.testkit.Rig;
import dev.lakehop.writer.LakeWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The exporter and the incremental queries, on tables that Lakehop's own writer keeps. */
class WriterToExporterTest {
  private static final String ORDERS =
      """
      topics:
        $in: {key: [id], columns: {id: int, region: string, "n°": %s}}
      write:
        store: {from: {topic: $in}, to: {hudi: lake/orders, partition_by: [region], %s}}
      export:
        feed: {from: {hudi: lake/orders}, to: {topic: $feed}}
      """;
  private static final int ROUNDS = Integer.getInteger("lakehop.steps", 4);

  @TempDir Path folder;
  private Rig rig;

  @BeforeEach
  void open() {
    rig = new Rig(folder, new LakeWriter(), new IncrementalExporter());
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private static Message order(int id, String region, long n) {
    return new Message("" + id, "{\"id\":%d,\"region\":\"%s\",\"n°\":%d}".formatted(id, region, n));
  }

  private static Message delete(int id) {
    return new Message("" + id, null);
  }

  private void commit(Message... messages) {
    rig.produce("$in", List.of(messages));
    rig.drain("store");
  }

  private static List<String> texts(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString(",")).toList();
  }

  private List<String> applied(String topic) {
    return rig.applied(topic).stream().map(m -> m.fields("id", "region", "n°")).toList();
  }

  private List<String> sql(String query) {
    SparkSession spark = rig.spark().newSession();
    LakeSql sql = new LakeSql(spark);
    new PipelineTables(rig.pipeline(), spark, sql).registerFor(query);
    return texts(sql.run(query));
  }

  private HudiChanges changesOfLastCommits(int count) {
    Location table = new Location(folder.resolve("lake/orders").toString());
    List<Commit> commits =
        HudiTable.open(table, rig.spark().sessionState().newHadoopConf())
            .timeline()
            .commits()
            .stream()
            .filter(Commit::changesData)
            .toList();
    return HudiChanges.of(rig.spark(), table.text())
        .since(commits.get(commits.size() - count - 1).completed());
  }

  private Finding.Verdict audit(String stage) {
    return new IncrementalExporter()
        .audit((Export) rig.pipeline().stage(stage), rig.observe(stage))
        .get(0)
        .verdict();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "table_type: merge_on_read, options: {hoodie.compact.inline.max.delta.commits: 3}",
        "table_type: copy_on_write"
      })
  void everyFeedIsTheTableAfterRandomUpsertsMovesAndDeletes(String table) {
    rig.pipeline(
        ORDERS.formatted("smallint", table)
            + """
              some: {from: {hudi: lake/orders}, to: {topic: $some}, where: "region <> 'r0' AND `n°` % 2 = 0"}
              each: {from: {hudi: lake/orders}, to: {topic: $each}, format: debezium}
            """);
    rig.drain("store");
    Random random = new Random(Long.getLong("lakehop.seed", 7));
    Map<Integer, Message> model = new HashMap<>();
    int serial = 0;
    for (int round = 0; round < ROUNDS; round++) {
      for (int commits = 1 + random.nextInt(3); commits > 0; commits--) {
        List<Message> batch = new ArrayList<>();
        boolean deletes = random.nextBoolean();
        for (int id : random.ints(15, 0, 30).toArray()) {
          batch.add(
              deletes && random.nextInt(3) == 0
                  ? delete(id)
                  : order(id, "r" + random.nextInt(3), serial++));
          model.put(id, batch.getLast());
        }
        commit(batch.toArray(Message[]::new));
      }
      if (round == 1) {
        rig.crashAfterOutput("feed");
      }
      rig.drain("feed", "some", "each");

      List<String> rows =
          model.values().stream()
              .filter(m -> m.value() != null)
              .map(m -> m.fields("id", "region", "n°"))
              .toList();
      assertThat(applied("$feed")).containsExactlyInAnyOrderElementsOf(rows);
      assertThat(applied("$some"))
          .containsExactlyInAnyOrderElementsOf(
              rows.stream().filter(row -> row.matches(".*,r[12],.*[02468]")).toList());
      assertThat(replayed()).containsExactlyInAnyOrderElementsOf(rows);
      assertThat(sql("SELECT * FROM Orders")).containsExactlyInAnyOrderElementsOf(rows);
    }
    assertThat(rig.records("$feed").stream().filter(m -> m.value() != null))
        .doesNotHaveDuplicates();
    assertThat(Stream.of("feed", "some", "each").map(this::audit))
        .containsOnly(Finding.Verdict.CONFIRMED);

    commit(order(100, "r0", 1), order(101, "r0", 1), order(102, "r0", 1), order(103, "r0", 1));
    commit(order(100, "r1", 2), delete(101), order(102, "r0", 2));
    assertThat(texts(changesOfLastCommits(1).where("region = 'r0'").read()))
        .containsExactlyInAnyOrder("101,r0,1,delete", "102,r0,2,upsert");
    assertThat(texts(changesOfLastCommits(2).columns("id").read()))
        .containsExactlyInAnyOrder("100,upsert", "101,delete", "102,upsert", "103,upsert");
  }

  /** The rows that the Debezium feed leaves. Each event must start where the last one ended. */
  private Collection<String> replayed() {
    Map<String, String> rows = new HashMap<>();
    for (Message event : rig.records("$each")) {
      assertThat(event.fields("before/id", "before/region", "before/n°"))
          .isEqualTo(rows.getOrDefault(event.key(), ",,"));
      rows.put(event.key(), event.fields("after/id", "after/region", "after/n°"));
    }
    rows.values().removeIf(",,"::equals);
    return rows.values();
  }

  @Test
  void aCommitIsExportedFromJustTheFilesThatItNamesAlsoAcrossAWidenedColumn() throws IOException {
    rig.pipeline(ORDERS.formatted("int", "table_type: merge_on_read")).drain();
    commit(order(1, "a", 1), order(2, "a", 1));
    rig.drain("feed");
    commit(order(1, "a", 2));
    rig.pipeline(ORDERS.formatted("bigint", "table_type: merge_on_read"));
    commit(order(3, "a", 1L << 40), delete(2));
    spoilBaseFiles();

    rig.drain("feed");

    assertThat(applied("$feed")).containsExactlyInAnyOrder("1,a,2", "3,a," + (1L << 40));
  }

  @Test
  void tablesWithNoKeyAreExportedAndQueriedUnderTheirDeclaredNamesAndTypes() {
    rig.pipeline(
        """
        topics:
          $in: {columns: {zip code: string, a.b: "struct<x: tinyint>"}}
        write:
          store: {from: {topic: $in}, to: {hudi: lake/visit-log}}
          files: {from: {topic: $in}, to: {parquet: "lake/[all]/files", partition_by: [zip code]}}
        export:
          feed: {from: {hudi: lake/visit-log}, to: {topic: $feed}}
        """);
    assertThat(sql("SELECT `zip code` FROM files UNION ALL SELECT `zip code` FROM `visit-log`"))
        .isEmpty();
    String visit = "{\"zip code\":\"007\",\"a.b\":{\"x\":1}}";
    rig.drain();
    for (int i = 0; i < 2; i++) {
      rig.produce("$in", List.of(new Message(null, visit)));
      rig.drain();
    }

    assertThat(rig.applied("$feed")).extracting(Message::value).containsExactly(visit, visit);
    assertThat(sql("SELECT * FROM files UNION ALL SELECT * FROM `visit-log`"))
        .hasSize(4)
        .containsOnly("007,[1]");
    assertThatThrownBy(() -> sql("SELECT * FROM file"))
        .hasMessageContaining("Did you mean \"files\"?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snapshot", "incremental"})
  void aViewOfTheTableHasHudisOwnColumnsToo(String type) {
    rig.pipeline(ORDERS.formatted("int", "table_type: merge_on_read")).drain("store");
    commit(order(1, "a", 1), order(2, "a", 1));
    commit(order(1, "b", 2), delete(2));

    String since = type.equals("snapshot") ? "" : ", hoodie.datasource.read.begin.instanttime '0'";
    assertThat(
            sql(
                "CREATE TEMPORARY VIEW v USING hudi OPTIONS (path '%s', hoodie.datasource.query.type '%s'%s); SELECT * FROM v"
                    .formatted(folder.resolve("lake/orders"), type, since)))
        .singleElement()
        .asString()
        .matches("\\d{17},[^,]*,1,region=b,[^,]+,1,b,2");
  }

  @Test
  void aRowThatCameBackInAnotherPartitionIsNotShownAsDeleted() {
    rig.pipeline(ORDERS.formatted("int", "table_type: merge_on_read")).drain("store");
    commit(order(1, "a", 1), order(2, "a", 1));
    commit(delete(1), delete(2));
    commit(order(1, "b", 2));

    assertThat(texts(changesOfLastCommits(2).where("region = 'a'").read()))
        .containsExactly("2,a,1,delete");
  }

  @Test
  void earlierRowsOfSmallCommitsAreFoundWithoutReadingTheTableAgain() throws Exception {
    rig.pipeline(
        ORDERS
            .formatted("int", "options: {hoodie.compact.inline.max.delta.commits: 3}")
            .replace(
                "orders}, to: {topic: $feed}",
                "orders, since: latest}, format: debezium, to: {topic: $feed}"));
    rig.drain("store");
    commit(IntStream.range(0, 30_000).mapToObj(id -> order(id, "a", 0)).toArray(Message[]::new));
    RunningStage feed = rig.start("feed");

    commit(order(1, "a", 1), delete(2));
    await(feed, 2);
    commit(order(2, "a", 2));
    await(feed, 3);
    commit(order(1, "b", 3), order(2, "a", 3));
    await(feed, 5);
    rig.start("store");
    rig.produce("$in", List.of(order(1, "a", 4), order(29_999, "a", 4)));
    await(feed, 7);
    spoilBaseFiles();
    rig.produce("$in", List.of(order(1, "a", 5), delete(3)));
    await(feed, 9);

    assertThat(rig.records("$feed"))
        .extracting(m -> m.key() + ":" + m.fields("before/region", "before/n°", "after/n°"))
        .containsExactlyInAnyOrder(
            "1:a,0,1",
            "2:a,0,",
            "2:,,2",
            "1:a,1,3",
            "2:a,2,3",
            "1:b,3,4",
            "29999:a,0,4",
            "1:a,4,5",
            "3:a,0,");
  }

  private void spoilBaseFiles() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("lake/orders/region=a"))) {
      for (Path base : files.filter(file -> file.toString().endsWith(".parquet")).toList()) {
        Files.writeString(base, "not Parquet");
      }
    }
  }

  private void await(RunningStage feed, int records) throws InterruptedException {
    while (rig.records("$feed").size() < records && !feed.ended().isDone()) {
      Thread.sleep(50);
    }
  }
}
