package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.testkit.Rig;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Millions of updates, moves and deletes, for the code that only large batches reach: more shards,
 * sorting on disk, commits exported in parts. It takes minutes, and so runs only when it is named.
 */
class Churn {
  private static final int KEYS = 1_200_000;
  private static final int REGIONS = 40;
  private static final List<Integer> ROUNDS = List.of(50_000, 2_500_000, 1_000, 1_000_000);

  private record Order(int region, long n) {}

  private final Random random = new Random(7);
  private final Map<Integer, Order> model = new HashMap<>();
  private long sent;

  @TempDir Path folder;
  @AutoClose Rig rig;
  @AutoClose Shell shell;

  @Test
  void tablesFollowAMapAndFeedsFollowTheirTables() throws IOException {
    shell = new Shell(folder);
    shell.environment.put("JAVA_OPTS", "-Xmx2g");
    Files.createDirectory(folder.resolve("inbox"));
    rig =
        new Rig(folder, Services.installed().all().toArray(Service<?>[]::new))
            .pipeline(
                """
                topics: {$in: {key: [id], columns: {id: int, region: int, n: bigint, gone: boolean}}}
                ingest: {intake: {from: {files: inbox, format: json}, to: {topic: $in}}}
                write:
                  store: {from: {topic: $in}, to: {hudi: lake/orders, order_by: n, delete_when: gone, partition_by: [region]}}
                  copy: {from: {topic: $each}, to: {hudi: lake/mirror, table_type: copy_on_write}}
                  log: {from: {topic: $in}, to: {parquet: lake/log, partition_by: [region]}}
                export:
                  feed: {from: {hudi: lake/orders}, to: {topic: $feed}, where: region < 20}
                  each: {from: {hudi: lake/orders}, to: {topic: $each}, format: debezium}
                """);
    long logged = 0;
    for (int rows : ROUNDS) {
      logged += write(rows);
      shell.run(0, "run", "--drain");
    }

    long checksum =
        model.entrySet().stream()
            .mapToLong(row -> weight(row.getKey(), row.getValue().region(), row.getValue().n()))
            .sum();
    String digest = "SELECT count(*) AS c, sum((id % 97 + 1) * (region + 1) * n) AS s FROM ";
    String query = String.join(" UNION ALL ", digest + "orders", digest + "mirror", digest + "log");
    assertThat(shell.run(0, "sql", "--format", "json", query).rows())
        .map(Churn::numbers)
        .containsExactly(
            List.of((long) model.size(), checksum),
            List.of((long) model.size(), checksum),
            List.of(sent, logged));
    shell.run(0, "audit");
  }

  private static List<Long> numbers(JsonNode row) {
    return List.of(row.get("c").asLong(), row.get("s").asLong());
  }

  private static long weight(int id, int region, long n) {
    return (id % 97 + 1L) * (region + 1) * n;
  }

  /** Gives the weight of all that it wrote. */
  private long write(int rows) throws IOException {
    long weight = 0;
    try (Writer out = Files.newBufferedWriter(folder.resolve("inbox/%09d.json".formatted(sent)))) {
      for (int i = 0; i < rows; i++, sent++) {
        int id = random.nextInt(KEYS);
        int region = random.nextBoolean() ? id % REGIONS : random.nextInt(REGIONS);
        boolean gone = random.nextInt(4) == 0;
        model.compute(id, (key, old) -> gone ? null : new Order(region, sent));
        weight += weight(id, region, sent);
        out.write(
            "{\"id\":%d,\"region\":%d,\"n\":%d,\"gone\":%b}\n".formatted(id, region, sent, gone));
      }
    }
    return weight;
  }
}
