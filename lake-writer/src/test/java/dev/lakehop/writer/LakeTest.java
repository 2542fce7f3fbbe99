package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.lake.table.OwnCommit;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.spark.Seqs;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.testkit.Message;
import dev.lakehop.testkit.Rig;
import dev.lakehop.writer.files.Io;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.FileUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of the writer share: a topic {@code $in}, a stage {@code store}, and a table. */
abstract class LakeTest {
  static final String ORDERS = "id: bigint, region: string, status: string, amount: int, at: int";

  @TempDir Path folder;
  @AutoClose Rig rig;

  @BeforeEach
  void openRig() {
    rig = new Rig(folder, new LakeWriter());
  }

  /** Orders by their id, to a Hudi table with these further keys. */
  void orders(String to) {
    pipeline(ORDERS, "id", "hudi: lake, " + to, "");
  }

  void pipeline(String columns, String key, String to, String stage) {
    rig.pipeline(
        """
        topics:
          $in: {partitions: 2, key: [%s], columns: {%s}}
        write:
          store: {from: {topic: $in}, to: {%s}, %s}
        """
            .formatted(key, columns, to, stage)
            .replace("key: [], ", ""));
    rig.topics().ensure(rig.named("$in"), 2, OptionalInt.empty(), Map.of());
  }

  static Message order(long id, int at, String region, String status, int amount) {
    return json(
        String.valueOf(id),
        "{'id':%d,'at':%d,'region':'%s','status':'%s','amount':%d}"
            .formatted(id, at, region, status, amount));
  }

  static Message order(long id, int at, int amount) {
    return order(id, at, "north", "new", amount);
  }

  static Message erase(long id) {
    return new Message(String.valueOf(id), null);
  }

  /** A record whose value is written with single quotes. */
  static Message json(String key, String value) {
    return new Message(key, value.replace('\'', '"'));
  }

  void send(Message... messages) {
    send(List.of(messages));
  }

  void send(List<Message> messages) {
    rig.produce("$in", messages);
    rig.drain("store");
  }

  void drainInterrupted(Runnable beforeDecision, Runnable afterDecision) {
    rig.drainAltered(
        "store",
        flow ->
            Flow.of(
                new Interrupted((TableFeed) flow.source(), beforeDecision, afterDecision),
                flow.sink(),
                flow.definition()));
  }

  Path lake() {
    return folder.resolve("lake");
  }

  /** The table as Hudi's own reader gives it. */
  Dataset<Row> table() {
    return rig.spark().newSession().read().format("hudi").load(lake().toString());
  }

  List<String> rows(String... columns) {
    return text(table(), columns);
  }

  static List<String> text(Dataset<Row> rows, String... columns) {
    return rows.selectExpr(columns).collectAsList().stream().map(row -> row.mkString(",")).toList();
  }

  /** The table's rows as JSON, under their declared names. */
  List<String> declaredRows() {
    var columns = OwnCommit.latest(client()).orElseThrow().columns().asDeclared();
    return table().select(Seqs.of(columns)).toJSON().collectAsList().stream()
        .map(row -> row.replace('"', '\''))
        .toList();
  }

  HoodieTableMetaClient client() {
    return HoodieTableMetaClient.builder()
        .setConf(HadoopFSUtils.getStorageConf(rig.spark().sparkContext().hadoopConfiguration()))
        .setBasePath(lake().toString())
        .build();
  }

  /** The files below the table whose paths match. */
  List<Path> files(String pattern) {
    return FileUtils.listFiles(lake().toFile(), null, true).stream()
        .map(File::toPath)
        .filter(file -> lake().relativize(file).toString().matches(pattern))
        .sorted()
        .toList();
  }

  /** What the audit finds wrong. */
  List<String> faults() {
    StageContext context = rig.observe("store");
    List<Finding> findings = new LakeWriter().audit((Write) context.stage(), context);
    assertThat(findings).isNotEmpty();
    return findings.stream()
        .filter(finding -> finding.verdict() != Finding.Verdict.CONFIRMED)
        .map(Finding::text)
        .toList();
  }

  void deleteTopic(String name) {
    Kafka.await(rig.topics().admin().deleteTopics(List.of(name)).all());
    await(() -> rig.topics().find(name).isEmpty());
  }

  /** Loses all that the stage keeps outside its table. */
  void loseLedger() {
    deleteTopic(rig.observe("store").id().ledgerTopic());
    FileUtils.deleteQuietly(folder.resolve(".lakehop").toFile());
  }

  static void await(BooleanSupplier condition) {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).as("tries").isLessThan(1200);
      Pause.of(Duration.ofMillis(100));
    }
  }

  /** Copies the table, and gives what puts the copy in its place. */
  Runnable backUp() {
    File backup = folder.resolve("backup").toFile();
    Io.run(() -> FileUtils.copyDirectory(lake().toFile(), backup));
    return () ->
        Io.run(() -> {
          FileUtils.deleteDirectory(lake().toFile());
          FileUtils.copyDirectory(backup, lake().toFile());
        });
  }

  /** Makes the next copy of the stage one that runs elsewhere, with a state folder of its own. */
  void moveElsewhere() {
    rig.write(
        "pipeline.yaml",
        Io.get(() -> Files.readString(folder.resolve("pipeline.yaml"))) + "state: other\n");
  }
}
