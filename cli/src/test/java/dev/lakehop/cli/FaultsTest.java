package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.ledger.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Promise 1 on real processes, under a heap of 768 MB. {@code -Dlakehop.kills=200} makes a long run
 * of it, and {@code -Dlakehop.seed=N} another.
 */
class FaultsTest {
  private static final int KILLS = Integer.getInteger("lakehop.kills", 3);
  private static final String SECRET = "s3cr3t-of-the-test";

  private final Random random = new Random(Long.getLong("lakehop.seed", 7));
  private final Map<Integer, Integer> latest = new HashMap<>();
  private int sent;
  private int files;
  private int port;
  private Shell.Job broker;

  @TempDir Path folder;
  @AutoClose Shell shell;

  @BeforeEach
  void writePipeline() throws IOException {
    shell = new Shell(folder);
    shell.environment.put("SECRET", SECRET);
    port = Shell.freePort();
    Files.createDirectories(folder.resolve("inbox"));
    Files.writeString(
        folder.resolve("pipeline.yaml"),
        """
        name: faults
        kafka: {bootstrap.servers: "127.0.0.1:%d", ssl.key.password: "${SECRET:-}"}
        topics: {orders: {key: [id], columns: {id: int, n: int}}}
        ingest: {intake: {from: {files: inbox, format: json}, to: {topic: orders}}}
        aggregate:
          sums: {from: {topic: orders}, sql: "SELECT n %% 9 AS k, sum(n) AS n FROM orders GROUP BY 1", to: {topic: sums}}
        write: {store: {from: {topic: orders}, to: {hudi: lake/orders, order_by: n}}}
        export: {feed: {from: {hudi: lake/orders}, to: {topic: feed}}}
        """
            .formatted(port));
    startBroker();
  }

  private void startBroker() throws IOException {
    broker = shell.start("broker", "--port", String.valueOf(port), "--data", "kafka");
    await().atMost(Duration.ofMinutes(2)).until(() -> broker.soFar().err().contains("Kafka is at"));
  }

  /** Adds files for a random time, each with one bad line. */
  private void feed() throws IOException {
    for (int round = 2 + random.nextInt(8); round > 0; round--) {
      StringBuilder lines = new StringBuilder("bad line\n");
      for (int i = random.nextInt(4000); i >= 0; i--) {
        int id = random.nextInt(20_000);
        latest.put(id, sent);
        lines.append("{\"id\":").append(id).append(",\"n\":").append(sent++).append("}\n");
      }
      Files.move(
          Files.writeString(folder.resolve("next"), lines),
          folder.resolve("inbox/%09d.json".formatted(files++)));
      Pause.of(Duration.ofMillis(random.nextInt(1200)));
    }
  }

  @Test
  void killsADeadBrokerAndAPausedCopyLoseAndDoubleNothing() throws Exception {
    for (int kill = 0; kill < KILLS; kill++) {
      Shell.Job running = shell.startStages(Shell.freePort());
      feed();
      if (kill % 4 == 0) {
        shell.run(0, "dead-letters", "replay");
        feed();
      }
      assertThat(running.process().isAlive()).as(running.soFar().err()).isTrue();
      running.kill();
    }

    Shell.Job first = shell.startStages(Shell.freePort());
    feed();
    broker.kill();
    feed();
    startBroker();
    feed();
    assertThat(first.process().isAlive())
        .as("rides out the broker's absence: " + first.soFar().err())
        .isTrue();

    first.signal("STOP");
    Shell.Job second = shell.start("run");
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> second.soFar().err().contains("waiting for an earlier copy"));
    first.signal("CONT");
    feed();
    assertThat(first.finish())
        .satisfies(
            end -> assertThat(end.status()).isOne(),
            end -> assertThat(end.err()).contains("another copy"));
    second.signal("TERM");
    assertThat(second.finish().status()).as(second.soFar().err()).isZero();

    assertExactlyOnce();
  }

  private void assertExactlyOnce() throws IOException {
    Path file = folder.resolve("pipeline.yaml");
    Commands.run(0, "run", "--drain", "-f", file);
    Commands.run(0, "audit", "-f", file);

    assertThat(topic("orders").stream().mapToInt(row -> row.get("n").asInt()).sorted().toArray())
        .isEqualTo(IntStream.range(0, sent).toArray());
    assertThat(Commands.run(0, "dead-letters", "list", "-f", file, "--format", "json").rows())
        .hasSize(files);
    assertThat(lastOf(topic("sums"), "k").values().stream().mapToLong(Long::longValue).sum())
        .isEqualTo((long) sent * (sent - 1) / 2);
    Map<Integer, Long> expected = new HashMap<>();
    latest.forEach((id, n) -> expected.put(id, (long) n));
    List<JsonNode> table =
        Commands.run(0, "sql", "-f", file, "--format", "json", "SELECT id, n FROM orders").rows();
    assertThat(table).hasSize(expected.size());
    assertThat(lastOf(table, "id")).isEqualTo(expected);
    assertThat(lastOf(topic("feed"), "id")).isEqualTo(expected);
    assertThat(new HashSet<>(topic("feed")))
        .as("no version is exported twice")
        .hasSameSizeAs(topic("feed"));
    try (Stream<Path> all = Files.walk(folder)) {
      assertThat(
              all.filter(Files::isRegularFile)
                  .filter(
                      path ->
                          !path.startsWith(folder.resolve("kafka"))
                              || path.toString().endsWith(".log")))
          .noneMatch(FaultsTest::holdsSecret);
    }
  }

  private static boolean holdsSecret(Path file) {
    try {
      return Files.readString(file, StandardCharsets.ISO_8859_1).contains(SECRET);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<JsonNode> topic(String name) {
    return Commands.run(0, "tail", name, "-f", folder.resolve("pipeline.yaml"))
        .out()
        .lines()
        .map(line -> Json.read(line.substring(line.indexOf('\t') + 1), JsonNode.class))
        .toList();
  }

  private static Map<Integer, Long> lastOf(List<JsonNode> rows, String key) {
    Map<Integer, Long> last = new HashMap<>();
    rows.forEach(row -> last.put(row.get(key).asInt(), row.get("n").asLong()));
    return last;
  }
}
