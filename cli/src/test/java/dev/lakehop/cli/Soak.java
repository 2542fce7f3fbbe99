package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.lakehop.pipeline.Durations;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.testkit.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * All four stages under a steady load and a heap of 768 MB. It takes an hour, or {@code
 * -Dlakehop.soak=10m}, and so runs only when it is named.
 */
class Soak {
  private static final Duration LENGTH = Durations.parse(System.getProperty("lakehop.soak", "1h"));
  private static final Duration PAUSE = Durations.parse(System.getProperty("lakehop.pause", "5s"));
  private static final int SAMPLES = 12;
  private static final int LINES = 500;
  private static final Instant FIRST_EVENT = Instant.parse("2024-01-01T00:00:00Z");

  private final int socket = Ports.free();
  private final int http = Ports.free();
  private final Random random = new Random(7);
  private int bursts;

  /** After a failure it holds the objects of each sample. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @AutoClose Shell shell;

  @Test
  void nothingGrowsAndEveryRecordIsAccountedFor() throws Exception {
    Path scratch = Files.createDirectory(folder.resolve("scratch"));
    shell = new Shell(folder);
    shell.environment.merge("JAVA_OPTS", " -Djava.io.tmpdir=" + scratch, String::concat);
    Files.writeString(
        folder.resolve("pipeline.yaml"),
        """
        name: soak
        topics: {orders: {key: [id], columns: {id: int, region: string, n: int, at: timestamp}}}
        ingest: {intake: {from: {listen: "127.0.0.1:%d", format: json}, to: {topic: orders}}}
        aggregate:
          sums:
            from: {topic: orders}
            watermark: {column: at, delay: 5m}
            sql: SELECT window(at, '1 minute') AS minute, id, sum(n) AS n FROM orders GROUP BY 1, 2
            to: {topic: sums}
        write: {store: {from: {topic: orders}, to: {hudi: lake/orders, order_by: at, partition_by: [region]}}}
        export: {feed: {from: {hudi: lake/orders}, to: {topic: feed}}}
        """
            .formatted(socket));
    Shell.Job running = shell.startStages(http);

    Path state = folder.resolve(".lakehop/soak");
    List<Footprint> samples = new ArrayList<>();
    Instant start = Instant.now();
    for (int sample = 1; sample <= SAMPLES; sample++) {
      do {
        assertThat(running.process().isAlive()).as(running.soFar().err()).isTrue();
        burst();
        Pause.of(PAUSE);
      } while (Instant.now().isBefore(start.plus(LENGTH.multipliedBy(sample).dividedBy(SAMPLES))));
      Path objects = folder.resolve("objects-" + sample);
      samples.add(
          Footprint.of(
              running, http, state.resolve("sums"), state.resolve("intake"), scratch, objects));
      System.out.printf("After %d bursts: %s%n", bursts, samples.get(sample - 1));
    }

    running.signal("TERM");
    assertThat(running.finish().status()).as(running.soFar().err()).isZero();
    shell.run(0, "run", "--drain");
    Shell.Outcome audit = shell.run(0, "audit", "--format", "json");
    System.out.print(audit.out());
    assertThat(audit.rows().stream().limit(3).map(row -> row.get("read").asInt()))
        .containsExactly(bursts * (LINES + 1), bursts * LINES, bursts * LINES);
    assertFlat(samples);
  }

  /** A minute of events, so that windows close as fast as they open, and one bad line. */
  private void burst() throws IOException {
    StringBuilder lines = new StringBuilder("bad line\n");
    Instant at = FIRST_EVENT.plus(Duration.ofMinutes(bursts++));
    for (int i = 0; i < LINES; i++) {
      lines.append(
          "{\"id\":%d,\"region\":\"r%d\",\"n\":%d,\"at\":\"%s\"}\n"
              .formatted(random.nextInt(5000), random.nextInt(2), i, at.plusMillis(i)));
    }
    assertThat(Shell.send(socket, lines.toString())).isEqualTo("ok " + (LINES + 1));
  }

  /** The first quarter is warming up, so the last is compared with the second. */
  private static void assertFlat(List<Footprint> samples) {
    assertSoftly(softly -> {
      for (Footprint.Measure measure : Footprint.Measure.values()) {
        softly
            .assertThat(mean(samples, 3, measure))
            .as(measure.name())
            .isLessThanOrEqualTo(mean(samples, 1, measure) * 1.05 + measure.swing);
      }
    });
  }

  private static double mean(List<Footprint> samples, int quarter, Footprint.Measure measure) {
    return samples.subList(quarter * SAMPLES / 4, (quarter + 1) * SAMPLES / 4).stream()
        .mapToLong(sample -> sample.sizes().get(measure))
        .average()
        .orElseThrow();
  }
}
