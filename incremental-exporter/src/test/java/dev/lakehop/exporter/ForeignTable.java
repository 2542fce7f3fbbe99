package dev.lakehop.exporter;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.table.HudiSettings;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.streaming.spark.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** A table that plain Spark and Hudi write, of rows spelled {@code id,region,status,version}. */
final class ForeignTable {
  private static final String COLUMNS = "id INT, region STRING, status STRING, version INT";

  final Path path;
  private final Map<String, String> options = new HashMap<>();

  /** Options are pairs of a Hudi property, without its "hoodie.", and a value. */
  ForeignTable(Path folder, String type, String... settings) {
    path = folder.resolve("lake/orders");
    set(
        "table.name", "orders",
        "datasource.write.table.type", type,
        "datasource.write.recordkey.field", "id",
        "datasource.write.precombine.field", "version",
        "write.record.merge.mode", "EVENT_TIME_ORDERING",
        "metadata.enable", "false",
        "embed.timeline.server", "false",
        "write.markers.type", "DIRECT",
        "clean.automatic", "false",
        "archive.automatic", "false",
        "metrics.on", "false");
    set(settings);
  }

  static SparkSession spark() {
    Map<String, String> settings = new HashMap<>(HudiSettings.spark());
    settings.put("spark.master", "local[2,4]");
    settings.put("spark.sql.session.timeZone", "UTC");
    return Sessions.start("tests", settings);
  }

  ForeignTable set(String... settings) {
    for (int i = 0; i < settings.length; i += 2) {
      options.put("hoodie." + settings[i], settings[i + 1]);
    }
    return this;
  }

  ForeignTable partitioned() {
    return set("datasource.write.partitionpath.field", "region");
  }

  ForeignTable keyless() {
    return without("recordkey|precombine|merge.mode");
  }

  ForeignTable without(String settings) {
    options.keySet().removeIf(key -> key.matches(".*(" + settings + ").*"));
    return this;
  }

  /** With an index under which a key whose region changes moves. */
  ForeignTable global() {
    return partitioned()
        .set("index.type", "GLOBAL_SIMPLE", "simple.index.update.partition.path", "true");
  }

  void upsert(String... rows) {
    write("upsert", rows(rows));
  }

  void delete(String... rows) {
    write("delete", rows(rows));
  }

  void dropPartition(String region) {
    write("delete_partition", rows("0," + region + ",any,0"));
  }

  void upsertAndCompact(String... rows) {
    write("upsert", rows(rows), "compact.inline", "true", "compact.inline.max.delta.commits", "1");
  }

  void upsertAndCluster(String... rows) {
    write("upsert", rows(rows), "clustering.inline", "true", "clustering.inline.max.commits", "1");
  }

  /** Also removes all that the table no longer needs, and archives all but its last commits. */
  void upsertAndTidy(String... rows) {
    write(
        "upsert", rows(rows),
        "clean.automatic", "true",
        "clean.commits.retained", "1",
        "archive.automatic", "true",
        "keep.min.commits", "2",
        "keep.max.commits", "3",
        "commits.archival.batch", "1");
  }

  void write(String operation, Dataset<Row> rows, String... once) {
    var writer =
        rows.write()
            .format("hudi")
            .options(options)
            .option("hoodie.datasource.write.operation", operation);
    for (int i = 0; i < once.length; i += 2) {
      writer.option("hoodie." + once[i], once[i + 1]);
    }
    writer.mode(SaveMode.Append).save(path.toString());
  }

  static Dataset<Row> rows(String... rows) {
    return spark()
        .createDataFrame(
            Stream.of(rows)
                .map(row -> row.split(","))
                .map(v ->
                    RowFactory.create(Integer.valueOf(v[0]), v[1], v[2], Integer.valueOf(v[3])))
                .toList(),
            StructType.fromDDL(COLUMNS))
        .coalesce(1);
  }

  /** The rows as plain Spark reads them. */
  List<String> snapshot() {
    return texts(
        spark()
            .read()
            .format("hudi")
            .load(path.toString())
            .select("id", "region", "status", "version"));
  }

  static List<String> texts(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString(",")).toList();
  }

  /** The commits that changed data. */
  List<Commit> commits() {
    return HudiTable.open(new Location(path.toString()), spark().sessionState().newHadoopConf())
        .timeline()
        .commits()
        .stream()
        .filter(Commit::changesData)
        .toList();
  }

  /** Takes the last commit's completion back, and gives what completes it at a later time. */
  Callable<Path> reopenLastCommit() throws IOException {
    Commit last = commits().get(commits().size() - 1);
    Path done =
        files().stream()
            .filter(file ->
                file.getFileName()
                    .toString()
                    .matches(last.instant() + "(_\\d+)?\\.(delta|replace)?commit"))
            .findAny()
            .orElseThrow();
    byte[] content = Files.readAllBytes(done);
    Files.delete(done);
    return () -> {
      String now = TimeBound.of(Instant.now()).digitsIn(ZoneOffset.UTC);
      return Files.write(
          done.resolveSibling(done.getFileName().toString().replaceFirst("_\\d+", "_" + now)),
          content);
    };
  }

  List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(path)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
