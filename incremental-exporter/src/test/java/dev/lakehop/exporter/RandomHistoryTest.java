package dev.lakehop.exporter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.lake.sql.LakeSql;
import dev.lakehop.testkit.Message;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The applied feed equals the table's snapshot, whatever happened to the table. */
class RandomHistoryTest extends ExportCase {
  private static final int STEPS = Integer.getInteger("lakehop.steps", 8);
  private static final long MORE = Long.getLong("lakehop.seed", 0);

  @ParameterizedTest
  @CsvSource({"1,MERGE_ON_READ,9,true", "2,MERGE_ON_READ,6,false", "3,COPY_ON_WRITE,9,true"})
  void theAppliedFeedIsTheSnapshot(long seed, String type, String version, boolean global) {
    Random random = new Random(seed + MORE);
    ForeignTable table =
        new ForeignTable(folder, type, "write.table.version", version).partitioned();
    if (global) {
      table.global();
    }
    rig.pipeline(
        """
        export:
          feed: {from: {hudi: lake/orders}, to: {topic: $feed}}
          each: {from: {hudi: lake/orders}, to: {topic: $each}, format: debezium, where: "version < 7"%s}
        """
            .formatted(global ? ", key: [id]" : ""));
    table.upsert(rows(random, 20));
    rig.drain();
    List<Runnable> events =
        List.of(
            () -> table.upsert(rows(random, 6)),
            () -> table.upsert(rows(random, 6)),
            () -> table.delete(rows(random, 6)),
            () -> table.upsertAndCluster(rows(random, 3)),
            type.equals(MERGE_ON_READ)
                ? () -> table.upsertAndCompact(rows(random, 3))
                : () -> table.upsert(rows(random, 1)),
            () -> table.dropPartition("r" + random.nextInt(3)),
            () ->
                table.write(
                    global ? "insert_overwrite_table" : "insert_overwrite",
                    ForeignTable.rows(rows(random, 8))));
    for (int step = 1; step <= STEPS; step++) {
      events.get(random.nextInt(events.size())).run();
      if (step == STEPS || random.nextInt(3) == 0) {
        rig.drain();
        List<String> snapshot = table.snapshot();
        assertThat(applied())
            .as("after step %d", step)
            .containsExactlyInAnyOrderElementsOf(snapshot);
        assertThat(replayed())
            .containsExactlyInAnyOrderElementsOf(
                snapshot.stream().filter(row -> row.matches(".*,[0-6]")).toList());
      }
    }
    assertBoundsLoseNoRow(table);
  }

  /** Each row is found by asking for the commit that wrote it, whatever has moved it since. */
  private static void assertBoundsLoseNoRow(ForeignTable table) {
    String view = "CREATE TEMPORARY VIEW v USING hudi OPTIONS (path '%s');".formatted(table.path);
    String query =
        table.commits().stream()
            .map(commit ->
                "SELECT id, region, status, version FROM v WHERE _hoodie_commit_time = "
                    + commit.instant())
            .collect(joining(" UNION ALL "));
    assertThat(ForeignTable.texts(new LakeSql(ForeignTable.spark().newSession()).run(view + query)))
        .containsExactlyInAnyOrderElementsOf(table.snapshot());
  }

  /** The rows that the Debezium feed leaves. Each event must start where the last one ended. */
  private Collection<String> replayed() {
    Map<String, String> rows = new HashMap<>();
    for (Message event : rig.records("$each")) {
      assertThat(side(event, "before")).isEqualTo(rows.getOrDefault(event.key(), ",,,"));
      rows.put(event.key(), side(event, "after"));
    }
    rows.values().removeIf(",,,"::equals);
    return rows.values();
  }

  private static String side(Message event, String side) {
    return event.fields(side + "/id", side + "/region", side + "/status", side + "/version");
  }

  private static String[] rows(Random random, int count) {
    return random
        .ints(0, 24)
        .distinct()
        .limit(count)
        .mapToObj(id ->
            "%d,r%d,s%d,%d"
                .formatted(id, random.nextInt(3), random.nextInt(1000), random.nextInt(10)))
        .toArray(String[]::new);
  }
}
