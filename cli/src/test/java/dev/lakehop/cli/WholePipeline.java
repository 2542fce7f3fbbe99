package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.aggregate.AggregateService;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.testkit.Rig;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests of a pipeline with every kind of stage, which must end with each record's effect once. */
abstract class WholePipeline {
  private final Map<Integer, Integer> latest = new HashMap<>();
  private final Random random = new Random(7);
  private int sent;
  private int files;

  @TempDir Path folder;
  @AutoClose Rig rig;

  @BeforeEach
  void openRig() {
    rig = new Rig(folder, Services.installed().all().toArray(Service<?>[]::new));
  }

  /** It names the state store, as another test may have started Spark without it. */
  void writePipeline(String state, String lake) {
    rig.pipeline(
        """
        state: %1$s
        spark: %3$s
        topics: {$in: {key: [id], columns: {id: int, n: int}}}
        ingest: {intake: {from: {files: inbox, format: json}, to: {topic: $in}}}
        aggregate: {sums: {from: {topic: $in}, sql: "SELECT n %% 9 AS k, sum(n) AS n FROM $in GROUP BY 1", to: {topic: $sums}}}
        write:
          store: {from: {topic: $in}, to: {hudi: %2$s/orders, order_by: n}}
          log: {from: {topic: $in}, to: {parquet: %2$s/log}}
        export: {feed: {from: {hudi: %2$s/orders}, to: {topic: $feed}}}
        """
            .formatted(state, lake, Json.write(new AggregateService().sparkSettings())));
  }

  /** Adds a file of records and one bad line. */
  void feed(int records) {
    StringBuilder lines = new StringBuilder("bad line\n");
    for (int i = 0; i < records; i++) {
      int id = random.nextInt(records);
      latest.put(id, sent);
      lines.append("{\"id\":%d,\"n\":%d}\n".formatted(id, sent++));
    }
    rig.write("inbox/%09d.json".formatted(files++), lines.toString());
  }

  void assertSums() {
    assertThat(rig.applied("$sums").stream().mapToLong(row -> row.json().get("n").asLong()).sum())
        .isEqualTo((long) sent * (sent - 1) / 2);
  }

  void assertExactlyOnce() {
    Path file = folder.resolve("pipeline.yaml");
    List<String> rows =
        latest.entrySet().stream()
            .map(row -> row.getKey() + "," + row.getValue())
            .sorted()
            .toList();
    assertThat(rig.records("$in")).hasSize(sent);
    assertThat(rig.deadLetters()).hasSize(files);
    assertSums();
    assertThat(rig.applied("$feed").stream().map(row -> row.fields("id", "n")).sorted())
        .isEqualTo(rows);
    assertThat(new HashSet<>(rig.records("$feed"))).hasSameSizeAs(rig.records("$feed"));
    JsonNode log =
        Commands.run(
                0,
                "sql",
                "-f",
                file,
                "--format",
                "json",
                "SELECT count(*) AS n, sum(n) AS total FROM log")
            .rows()
            .get(0);
    assertThat(log.get("n").asInt()).isEqualTo(sent);
    assertThat(log.get("total").asLong()).isEqualTo((long) sent * (sent - 1) / 2);
    // It compares the table with the feed.
    Commands.run(0, "audit", "-f", file);
  }
}
