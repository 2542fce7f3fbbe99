package dev.lakehop.exporter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.testkit.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a feed starts, how it is cut into batches, and what happens when history is gone. */
class HistoryTest extends ExportCase {
  @Test
  void cleanedHistoryStopsTheStageAndAResetBringsTheFeedLevel() {
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.upsert("1,n,new,1", "2,n,new,1", "3,n,new,1");
    rig.drain();
    table.delete("2,n,new,1");
    table.upsert("3,n,paid,2");
    table.upsertAndTidy("4,n,new,1");
    List<Commit> commits = table.commits();

    assertThatThrownBy(rig::drain)
        .hasMessageContainingAll("cleaned", commits.getLast().instant(), "lakehop reset feed");
    assertThat(audit().verdict()).isEqualTo(Finding.Verdict.NOT_CHECKABLE);

    assertThat(rig.reset("feed").loss()).isEmpty();
    assertThat(drained()).containsExactly("2:-", "3:paid", "4:new");
    assertThat(audit().verdict()).isEqualTo(Finding.Verdict.CONFIRMED);

    rig.produce("$feed", List.of(new Message("1", null)));
    assertThat(audit().text()).contains("They differ in 1 keys, such as 1");

    rig.pipeline(
            "export: {late: {from: {hudi: lake/orders}, to: {topic: $late}, format: debezium}}")
        .drain();
    assertThat(rig.records("$late"))
        .extracting(m -> m.fields("op", "after/id"))
        .containsExactlyInAnyOrder("r,1", "r,3", "r,4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"6", "9"})
  void archivedCommitsAreExportedWhileTheirFilesAreThere(String version) {
    export(", format: debezium");
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE, "write.table.version", version);
    table.write("bulk_insert", ForeignTable.rows("1,n,new,1"));
    rig.drain();
    table.write("bulk_insert", ForeignTable.rows("2,n,new,1"));
    table.write("bulk_insert", ForeignTable.rows("3,n,new,1"));
    table.set("parquet.small.file.limit", "0").upsertAndTidy("4,n,new,1");
    assertThat(table.commits()).hasSizeLessThan(3);

    assertThat(drainedEvents()).containsExactly("2:c,,new", "3:c,,new", "4:c,,new");
  }

  @Test
  void aTableMadeAnewIsNoticed() throws IOException {
    export(", format: debezium");
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.upsert("1,n,new,1", "2,n,new,1");
    rig.drain();
    FileUtils.deleteDirectory(table.path.toFile());
    assertThatThrownBy(rig::drain).hasMessageContaining("there is no table");
    table.upsert("2,n,again,1");

    assertThatThrownBy(rig::drain).hasMessageContainingAll("made anew", "lakehop reset feed");
    assertThat(rig.reset("feed").loss()).isPresent();
    assertThat(drainedEvents()).containsExactly("1:d,new,", "2:r,,again");
  }

  @Test
  void aLargeSnapshotOrCommitGoesOutInBoundedBatchesOnceEach() {
    export(", max_rows_per_batch: 1000");
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.write("upsert", many("new"));
    rig.crashAfterOutput("feed");
    rig.drain();
    table.write("upsert", many("paid"));
    rig.crashAfterOutput("feed");
    rig.drain();

    assertThat(rig.records("$feed")).hasSize(6000).doesNotHaveDuplicates();
    assertThat(applied()).hasSize(3000).allMatch(row -> row.contains("paid"));
    assertThat(rig.observe("feed").ledger().history())
        .allMatch(batch -> batch.counts().written() < 1200);
  }

  private static Dataset<Row> many(String status) {
    return ForeignTable.spark()
        .range(0, 3000, 1, 1)
        .selectExpr("int(id) AS id", "'n' AS region", "'" + status + "' AS status", "1 AS version");
  }

  @Test
  void aFeedStartsWhereSinceSaysAndWaitsForItsTable() throws InterruptedException {
    export(", since: latest", "");
    RunningStage waiting = rig.start("feed");
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.upsert("1,n,new,1");
    table.upsert("2,n,new,1");
    await(waiting, 2);
    assertThat(applied()).containsExactlyInAnyOrder("1,n,new,1", "2,n,new,1");
    assertThat(rig.err()).contains("waiting for a table");

    rig.pipeline(
            """
            export:
              now: {from: {hudi: lake/orders, since: latest}, to: {topic: $now}}
              then: {from: {hudi: lake/orders, since: '%s'}, to: console}
            """
                .formatted(table.commits().get(0).completed()))
        .drain();
    assertThat(rig.out()).contains("\"id\":2").doesNotContain("\"id\":1");
    table.delete("1,n,new,1");
    rig.drain();
    assertThat(rig.records("$now")).containsExactly(new Message("1", null));
    assertThat(rig.out()).contains("{\"_op\":\"delete\",\"_key\":\"1\"}");
  }

  @Test
  void aColumnThatIsDroppedOrRetypedIsSoInTheFeedToo() {
    ForeignTable table =
        new ForeignTable(
            folder,
            COPY_ON_WRITE,
            "datasource.write.schema.allow.auto.evolution.column.drop",
            "true");
    table.upsert("1,n,new,1");
    rig.drain();

    table.write("upsert", ForeignTable.rows("2,n,new,1").drop("status"));
    rig.drain();

    assertThat(applied()).containsExactlyInAnyOrder("1,n,,1", "2,n,,1");

    table.write(
        "upsert",
        ForeignTable.rows("1,n,new,2")
            .drop("status")
            .withColumn("size", functions.expr("if(id > 0, 7, null)")));
    rig.drain();
    table.write(
        "upsert",
        ForeignTable.rows("3,n,new,1")
            .drop("status")
            .withColumn("size", functions.expr("if(id > 0, 'XL', null)")));

    assertThat(drained(Message::value))
        .containsExactly(
            "{\"id\":1,\"region\":\"n\",\"version\":2,\"size\":\"7\"}",
            "{\"id\":3,\"region\":\"n\",\"version\":1,\"size\":\"XL\"}");
  }

  @Test
  void aFeedThatBeganLateFollowsANewConditionAndStaysWithoutOlderRows() {
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.upsert("1,s,old,1");
    export(", since: latest", ", where: \"region = 'n'\"");
    rig.drain();
    table.upsert("2,n,new,1", "3,s,new,1");
    assertThat(drained()).containsExactly("2:new");

    export(", since: latest", ", where: \"region = 's'\"");

    assertThat(drained()).containsExactly("2:-", "3:new");
    assertThat(audit().verdict()).isEqualTo(Finding.Verdict.CONFIRMED);
  }

  @Test
  void aTableThatIsDeletedUnderARunningStageIsNamed() throws Exception {
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.upsert("1,n,new,1");
    RunningStage running = rig.start("feed");
    await(running, 1);

    Files.move(table.path, folder.resolve("bin"));

    assertThatThrownBy(running.ended()::join)
        .hasMessageContainingAll("there is no table at", "lakehop reset feed");
  }
}
