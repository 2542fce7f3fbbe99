package dev.lakehop.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.testkit.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a feed holds, for tables that plain Spark writes. */
class FeedTest extends ExportCase {
  @ParameterizedTest
  @CsvSource({"COPY_ON_WRITE,9,false", "MERGE_ON_READ,9,true", "MERGE_ON_READ,6,false"})
  void deletesAreExportedAndLosersAreNot(String type, String version, String cdc)
      throws IOException {
    ForeignTable table =
        new ForeignTable(folder, type, "write.table.version", version, "table.cdc.enabled", cdc);
    table.upsert("1,n,new,5", "2,n,new,5", "3,n,new,5");
    assertThat(drained()).containsExactly("1:new", "2:new", "3:new");

    table.upsert("1,n,stale,4", "2,n,paid,6", "4,n,new,1");
    table.delete("3,n,new,5");
    List<Path> files = table.files();

    assertThat(lag()).isPositive();
    assertThat(drained()).containsExactly("2:paid", "3:-", "4:new");
    assertThat(lag()).isZero();
    assertThat(audit().verdict()).isEqualTo(Finding.Verdict.CONFIRMED);
    assertThat(table.files()).as("the table is only read").isEqualTo(files);
  }

  @Test
  void debeziumHasEachVersionAndNothingForUpkeep() {
    export(", format: debezium, key: [id]");
    ForeignTable table = new ForeignTable(folder, MERGE_ON_READ).global();
    table.upsert("1,n,new,1", "2,n,new,1", "3,s,new,1");
    table.upsertAndCompact("1,n,paid,2");
    table.upsertAndCluster("1,s,moved,3");
    table.delete("2,n,new,1");

    rig.crashAfterOutput("feed");
    rig.drain();

    assertThat(rig.records("$feed").stream().sorted(Comparator.comparing(Message::key)))
        .extracting(m -> m.key() + ":" + m.fields("op", "before/status", "after/status"))
        .containsExactly(
            "1:c,,new", "1:u,new,paid", "1:u,paid,moved", "2:c,,new", "2:d,new,", "3:c,,new");
    assertThat(rig.records("$feed").stream().map(m -> m.fields("source/instant")).distinct())
        .containsExactlyInAnyOrderElementsOf(Commit.instants(table.commits()));
    assertThat(audit().verdict()).isEqualTo(Finding.Verdict.CONFIRMED);
  }

  @Test
  void aKeyInTwoPartitionsIsTwoRowsAndOverwritesDeleteWhatTheyRemove() {
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE).partitioned();
    table.upsert("1,n,new,1", "2,n,new,1", "1,s,twin,1", "3,w,new,1");
    rig.drain();
    assertThat(applied()).containsExactlyInAnyOrderElementsOf(table.snapshot()).hasSize(4);

    table.write("insert_overwrite", ForeignTable.rows("2,n,new,1", "4,n,new,1"));
    table.dropPartition("w");

    assertThat(drained())
        .containsExactly(
            "{\"id\":1,\"region\":\"n\"}:-",
            "{\"id\":3,\"region\":\"w\"}:-",
            "{\"id\":4,\"region\":\"n\"}:new");
    assertThat(applied()).containsExactlyInAnyOrder("1,s,twin,1", "2,n,new,1", "4,n,new,1");
  }

  @ParameterizedTest
  @CsvSource({"COPY_ON_WRITE,9", "MERGE_ON_READ,6"})
  void aSlowCommitIsNotSkippedAndOneRolledBackIsNeverSeen(String type, String version)
      throws Exception {
    ForeignTable table =
        new ForeignTable(folder, type, "write.table.version", version).partitioned();
    export(", key: [id]");
    table.upsert("1,n,new,1", "2,s,new,1");
    table.upsert("1,n,slow,2");
    Callable<Path> completeSlow = table.reopenLastCommit();
    table.write("upsert", ForeignTable.rows("2,s,quick,2"), "clean.failed.writes.policy", "NEVER");
    assertThat(drained()).containsExactly("1:new", "2:quick");

    completeSlow.call();
    table.upsert("2,s,failed,3");
    var _ = table.reopenLastCommit();
    assertThat(drained()).containsExactly("1:slow");

    table.upsert("3,s,new,1");
    assertThat(drained()).containsExactly("3:new");
  }

  @Test
  void aRowThatLeavesTheConditionIsDeletedAndOneThatBreaksItIsADeadLetter() {
    export(", columns: [status], where: \"10 / version > 1\"");
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.upsert("1,n,new,1", "2,n,new,1", "3,n,never,20", "4,n,broken,0");
    assertThat(drained(Message::value))
        .containsExactly("{\"status\":\"new\",\"id\":1}", "{\"status\":\"new\",\"id\":2}");

    table.upsert("1,n,old,50", "3,n,still never,30");
    assertThat(drained()).containsExactly("1:-");
    assertThat(rig.deadLetters()).extracting(DeadLetter::reason).containsExactly(Reason.QUERY);
    assertThat(audit().verdict()).isEqualTo(Finding.Verdict.CONFIRMED);

    export(", columns: [status], where: \"version <> 1\"");
    rig.replay();
    assertThat(drained()).containsExactly("1:old", "2:-", "3:still never", "4:broken");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void newColumnsFollowTheTableAndARowTooLargeStopsNothing() {
    rig.pipeline(
        """
        topics: {$feed: {config: {max.message.bytes: 4000}}}
        export: {feed: {from: {hudi: lake/orders}, to: {topic: $feed}}}
        """);
    ForeignTable table = new ForeignTable(folder, MERGE_ON_READ);
    table.upsert("1,n,new,1");
    rig.drain();

    table.write(
        "upsert",
        ForeignTable.rows("2,n,new,1", "3,n," + "x".repeat(5000) + ",1")
            .selectExpr(
                "id",
                "region",
                "status",
                "bigint(version) AS version",
                "if(id > 0, array(named_struct('off', 1.50)), null) AS coupons"));

    assertThat(drained(Message::value))
        .containsExactly(
            "{\"id\":2,\"region\":\"n\",\"status\":\"new\",\"version\":1,\"coupons\":[{\"off\":1.50}]}");
    assertThat(rig.deadLetters()).extracting(DeadLetter::reason).containsExactly(Reason.TOO_LARGE);
    assertThat(
            rig.observe("feed").findShape(rig.named("$feed")).orElseThrow().columns().fieldNames())
        .contains("coupons");
  }

  @Test
  void aTableWithNoKeyAndNoPartitionColumnInItsFilesIsExportedWhole() {
    ForeignTable table =
        new ForeignTable(folder, COPY_ON_WRITE, "datasource.write.drop.partition.columns", "true")
            .partitioned()
            .keyless();
    table.write("insert", ForeignTable.rows("1,n,new,1", "1,n,new,1", "2,s,new,1"));
    rig.drain();

    assertThat(applied()).containsExactlyInAnyOrder("1,n,new,1", "1,n,new,1", "2,s,new,1");
  }

  @Test
  void partialUpdatesAndRenamedColumnsOfSparkSqlAreFollowed() {
    SparkSession spark = ForeignTable.spark().newSession();
    String table = rig.named("$orders");
    spark.sql(
        """
        CREATE TABLE %s (id INT, region STRING, state STRING, version INT) USING hudi LOCATION '%s'
        TBLPROPERTIES (type = 'mor', primaryKey = 'id', preCombineField = 'version',
          hoodie.metadata.enable = 'false', hoodie.embed.timeline.server = 'false')
        """
            .formatted(table, folder.resolve("lake/orders")));
    assertThat(drained()).isEmpty();

    Consumer<String> run =
        script -> Stream.of(script.split(";")).forEach(sql -> spark.sql(sql.replace("#", table)));
    run.accept(
        """
        INSERT INTO # VALUES (1, 'n', 'new', 1);
        MERGE INTO # t USING (SELECT 1 AS id, 'paid' AS state, 2 AS version) s ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET state = s.state, version = s.version\
        """);
    assertThat(drained(m -> m.fields("id", "region", "state"))).containsExactly("1,n,paid");

    run.accept("INSERT OVERWRITE # VALUES (2, 's', 'new', 1)");
    rig.drain();
    run.accept(
        """
        SET hoodie.schema.on.read.enable = true;
        SET hoodie.datasource.write.schema.allow.auto.evolution.column.drop = true;
        ALTER TABLE # RENAME COLUMN state TO status;
        INSERT INTO # VALUES (3, 's', 'new', 1)\
        """);
    rig.drain();

    assertThat(applied()).containsExactlyInAnyOrder("2,s,new,1", "3,s,new,1");
  }

  @Test
  void aPartitionThatAKeyGeneratorFormatsIsNeverMistakenForItsColumn() {
    export(", where: \"version = 86400\"");
    ForeignTable table =
        new ForeignTable(
            folder,
            COPY_ON_WRITE,
            "datasource.write.partitionpath.field",
            "version",
            "datasource.write.keygenerator.class",
            "org.apache.hudi.keygen.TimestampBasedKeyGenerator",
            "keygen.timebased.timestamp.type",
            "UNIX_TIMESTAMP",
            "keygen.timebased.output.dateformat",
            "yyyyMMdd");
    table.upsert("1,n,new,86400", "2,n,new,86401");

    assertThat(drained()).containsExactly("{\"id\":1,\"_hoodie_partition_path\":\"19700102\"}:new");
  }

  @Test
  void mistakesAreToldWithTheirLines() {
    new ForeignTable(folder, COPY_ON_WRITE).upsert("1,n,new,1");
    Map.of(
            ", columns: [statu]", "no column \"statu\". Did you mean \"status\"?",
            ", where: \"regoin = 1\"", "regoin",
            ", where: \"max(id) > 1\"", "in \"where\"",
            ", where: \"id > day(current_date())\"", "depends on the time")
        .forEach((keys, message) -> {
          export(keys);
          assertThat(rig.check()).singleElement().asString().contains("pipeline.yaml:1", message);
        });
  }
}
