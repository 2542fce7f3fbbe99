package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.parse.PipelineFile;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.testkit.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Promise 1 on real processes, under a heap of 768 MB. {@code -Dlakehop.kills=200} makes a long run
 * of it, in which each stage has a process of its own, and {@code -Dlakehop.seed=N} another.
 */
class FaultsTest {
  private static final int KILLS = Integer.getInteger("lakehop.kills", 3);
  private static final List<String> STAGES = List.of("intake", "sums", "store", "feed");
  private static final int BAD_RECORDS = 5;
  private static final String SECRET = "s3cr3t-of-the-test";

  private final Random random = new Random(Long.getLong("lakehop.seed", 7));
  private final Map<Integer, Integer> latest = new HashMap<>();
  private int sent;
  private int files;
  private int badLines;
  private int port;
  private Shell.Job broker;

  @TempDir Path folder;
  @AutoClose Shell shell;

  @BeforeEach
  void writePipeline() throws IOException {
    shell = new Shell(folder);
    shell.environment.put("SECRET", SECRET);
    // Small batches leave a backlog for each start. The rest suits a process that lives for
    // seconds.
    shell.environment.put("BATCH", "300");
    shell.environment.merge(
        "JAVA_OPTS",
        " -XX:+UseSerialGC -Xms256m -XX:-UseTransparentHugePages -XX:Tier3InvocationThreshold=400"
            + " -XX:Tier3MinInvocationThreshold=200 -XX:Tier3CompileThreshold=4000",
        String::concat);
    port = Ports.free();
    Files.createDirectories(folder.resolve("inbox"));
    Files.writeString(
        folder.resolve("pipeline.yaml"),
        """
        name: faults
        kafka: {bootstrap.servers: "127.0.0.1:%d", ssl.key.password: "${SECRET:-}"}
        topics: {orders: {key: [id], columns: {id: int, n: int}}}
        ingest: {intake: {from: {files: inbox, format: json}, to: {topic: orders}}}
        aggregate:
          sums:
            from: {topic: orders}
            sql: SELECT n %% 9 AS k, sum(n) AS n FROM orders GROUP BY 1
            to: {topic: sums}
            max_rows_per_batch: &batch "${BATCH:-1000000}"
        write:
          store:
            from: {topic: orders}
            to: {hudi: lake/orders, order_by: n, options: {hoodie.compact.inline.max.delta.commits: 3}}
            max_rows_per_batch: *batch
        export: {feed: {from: {hudi: lake/orders}, to: {topic: feed}, max_rows_per_batch: *batch}}
        """
            .formatted(port));
    startBroker();
  }

  private void startBroker() throws IOException {
    broker = shell.start("broker", "--port", String.valueOf(port), "--data", "kafka");
    await().atMost(Duration.ofMinutes(2)).until(() -> broker.soFar().err().contains("Kafka is at"));
  }

  /** Adds files for a random time, the first with one bad line. */
  private void feed() throws IOException {
    StringBuilder lines = new StringBuilder("bad line\n");
    badLines++;
    for (int round = 2 + random.nextInt(8); round > 0; round--) {
      for (int i = random.nextInt(1000); i >= 0; i--) {
        int id = random.nextInt(20_000);
        latest.put(id, sent);
        lines.append("{\"id\":").append(id).append(",\"n\":").append(sent++).append("}\n");
      }
      Files.move(
          Files.writeString(folder.resolve("next"), lines),
          folder.resolve("inbox/%09d.json".formatted(files++)));
      lines.setLength(0);
      Pause.of(Duration.ofMillis(random.nextInt(1200)));
    }
  }

  /** Gives the readers of the topic dead letters too. */
  private void produceBadRecords(Pipeline pipeline) {
    Kafka kafka = new Kafka(pipeline.kafka());
    try (Topics topics = new Topics(kafka);
        KafkaProducer<byte[], byte[]> outsider = kafka.producer(null)) {
      topics.ensure("orders", 2, OptionalInt.empty(), Map.of());
      for (int i = 0; i < BAD_RECORDS; i++) {
        Kafka.await(
            outsider.send(new ProducerRecord<>("orders", "[]".getBytes(StandardCharsets.UTF_8))));
      }
    }
  }

  private void killAtRandom(Pipeline pipeline) throws Exception {
    List<List<String>> processes =
        KILLS < 8 ? List.of(STAGES) : STAGES.stream().map(List::of).toList();
    try (Killer killer = new Killer(shell, pipeline, KILLS)) {
      Instant start = Instant.now();
      List<FutureTask<Boolean>> runs = new ArrayList<>();
      for (List<String> stages : processes) {
        Random own = new Random(random.nextLong());
        FutureTask<Boolean> run = new FutureTask<>(() -> killer.run(stages, own), true);
        runs.add(run);
        new Thread(run).start();
      }
      while (!runs.stream().allMatch(FutureTask::isDone)) {
        feed();
      }
      for (FutureTask<Boolean> run : runs) {
        run.get();
      }
      System.out.printf(
          "Kills in %d s: %s%n", Duration.between(start, Instant.now()).toSeconds(), killer.hits());
      if (KILLS >= 100) {
        STAGES.forEach(stage -> assertThat(killer.hits()).containsKey(stage + " in a batch"));
        assertThat(killer.hits())
            .containsKeys(
                "intake in a replay",
                "sums in a replay",
                "store in a replay",
                "store in a compaction");
      }
    }
  }

  @Test
  void killsADeadBrokerAndAPausedCopyLoseAndDoubleNothing() throws Exception {
    Pipeline pipeline = PipelineFile.read(folder.resolve("pipeline.yaml")).pipeline();
    produceBadRecords(pipeline);
    killAtRandom(pipeline);
    shell.environment.remove("BATCH");

    Shell.Job first = shell.startStages(Ports.free());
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

    assertThat(
            topic("orders").stream()
                .filter(row -> !row.isEmpty())
                .mapToInt(row -> row.get("n").asInt())
                .sorted()
                .toArray())
        .isEqualTo(IntStream.range(0, sent).toArray());
    assertThat(Commands.run(0, "dead-letters", "list", "-f", file, "--format", "json").rows())
        .hasSize(badLines + 2 * BAD_RECORDS);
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
                  .filter(path ->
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
