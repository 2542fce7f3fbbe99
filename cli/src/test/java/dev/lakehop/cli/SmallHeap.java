package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakehop.streaming.codec.Limits;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.testkit.Rig;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * All four stages at once in a process with a heap of 768 MB. It takes minutes, and so runs only
 * when it is named.
 */
class SmallHeap {
  /** Ten of a writer's batches. */
  private static final int ROWS = Integer.getInteger("lakehop.rows", 20_000_000);

  private static final int KEYS = 1_000_000;
  private static final int LARGE_ROWS = 250;

  @TempDir Path folder;
  @AutoClose Rig rig;
  @AutoClose Shell shell;

  @BeforeEach
  void writePipeline() throws IOException {
    shell = new Shell(folder);
    shell.environment.put("JAVA_OPTS", "-Xmx768m");
    Files.createDirectory(folder.resolve("inbox"));
    rig =
        new Rig(folder, Services.installed().all().toArray(Service<?>[]::new))
            .pipeline(
                """
                topics: {$in: {key: [id], columns: {id: int, n: int, note: string}}}
                ingest: {intake: {from: {files: inbox, format: json}, to: {topic: $in}}}
                aggregate:
                  sums: {from: {topic: $in}, sql: "SELECT id % 1000 AS k, sum(length(note)) AS n FROM $in GROUP BY 1", to: {topic: $sums}}
                write: {store: {from: {topic: $in}, to: {hudi: lake/orders, order_by: n}}}
                export: {feed: {from: {hudi: lake/orders}, to: {topic: $feed}}}
                """);
  }

  @Test
  void aTenTimesBacklogIsWorkedOff() throws Exception {
    write(ROWS, () -> "a note");
    shell.run(0, "run", "intake", "--drain");

    assertTaken(ROWS, 0);
  }

  @Test
  void recordsJustInsideTheLimitGoThroughAndOneOfAGigabyteIsSetAside() throws Exception {
    Random random = new Random(7);
    byte[] noise = new byte[Limits.RECORD_BYTES / 4 * 3 - 100];
    write(
        LARGE_ROWS,
        () -> {
          random.nextBytes(noise);
          return Base64.getEncoder().encodeToString(noise);
        });
    try (RandomAccessFile line =
        new RandomAccessFile(folder.resolve("inbox/b.json").toFile(), "rw")) {
      line.writeBytes("{\"id\":-1,\"n\":0}\n{\"note\":\"" + "x".repeat(100));
      line.seek(1 << 30);
      line.writeBytes("\"}\n");
    }

    assertTaken(LARGE_ROWS + 1, 1);
  }

  private void write(int rows, Supplier<String> notes) throws IOException {
    try (Writer out = Files.newBufferedWriter(folder.resolve("inbox/a.json"))) {
      for (int n = 0; n < rows; n++) {
        out.write("{\"id\":" + n % KEYS + ",\"n\":" + n + ",\"note\":\"" + notes.get() + "\"}\n");
      }
    }
  }

  private void assertTaken(long rows, long letters) throws Exception {
    Shell.Job running = shell.start("run");
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofSeconds(1))
        .until(() ->
            !running.process().isAlive()
                || (total("sums").read() >= rows
                    && total("store").read() >= rows
                    && total("feed").read() >= total("store").written()));
    assertThat(running.process().isAlive()).as(running.soFar().err()).isTrue();
    running.signal("TERM");
    assertThat(running.finish().status()).as(running.soFar().err()).isZero();

    assertThat(total("intake")).isEqualTo(new Counts(rows + letters, rows, letters));
    assertThat(shell.run(0, "audit", "--format", "json").rows().subList(1, 4))
        .allMatch(stage -> stage.get("dead_letters").asInt() == 0);
  }

  private Counts total(String stage) {
    return rig.observe(stage).ledger().total();
  }
}
