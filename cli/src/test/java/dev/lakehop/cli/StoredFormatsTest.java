package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakehop.testkit.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What an earlier version stored opens whole: broker, ledgers, dead letters, spool, checkpoint and
 * table. {@code -Dlakehop.store=FILE.zip} writes a new fixture. Old ones are never replaced.
 */
class StoredFormatsTest {
  private static final Path FIXTURES = Shell.ROOT.resolve("cli/src/test/resources/stored");

  @TempDir Path folder;

  private static String order(int id, int amount, int hour) {
    return "{\"id\":%s,\"amount\":%s,\"at\":\"2024-01-01T0%s:00:00Z\"}\n"
        .formatted(id, amount, hour);
  }

  @ParameterizedTest
  @ValueSource(strings = "format-1.zip")
  void theStagesGoOnFromWhatWasStored(String fixture) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(FIXTURES.resolve(fixture))) {
      copy(zip.getPath("/"), folder);
    }
    Path file = Files.copy(FIXTURES.resolve("pipeline.yaml"), folder.resolve("pipeline.yaml"));
    Files.writeString(folder.resolve("inbox/c.json"), order(1, 100, 1) + order(2, 200, 9));
    Commands.run(0, "run", "--drain", "-f", file);

    assertThat(
            Commands.run(
                    0,
                    "sql",
                    "-f",
                    file,
                    "--format",
                    "csv",
                    "SELECT id, amount FROM orders ORDER BY id")
                .out())
        .isEqualTo("id,amount\n1,1.00\n2,200.00\n3,4.00\n4,8.00\n");
    assertThat(Commands.run(0, "tail", "sums", "-f", file).out()).endsWith("\"total\":315.00}\n");
    assertThat(Commands.run(0, "dead-letters", "list", "-f", file).out())
        .containsOnlyOnce("not an order");
    Commands.run(0, "audit", "-f", file);
  }

  @Test
  @EnabledIfSystemProperty(named = "lakehop.store", matches = ".+")
  void aNewFixtureIsWritten() throws Exception {
    Path work = Files.createDirectories(folder.resolve("work/inbox")).getParent();
    Path file = Files.copy(FIXTURES.resolve("pipeline.yaml"), work.resolve("pipeline.yaml"));
    try (Shell shell = new Shell(folder)) {
      Files.writeString(work.resolve("inbox/a.json"), order(1, 1, 5) + "not an order\n");
      shell.run(0, "run", "--drain", "-f", file.toString());
      int port = Ports.free();
      shell.environment.put("PORT", String.valueOf(port));
      Files.writeString(work.resolve("inbox/b.json"), order(2, 2, 5));
      Shell.Job running = shell.startStages(Ports.free(), "-f", file.toString());
      send(port, order(3, 4, 5));
      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () -> shell.run(0, "tail", "feed", "-f", file.toString()).out().lines().count() == 3);
      // The socket's next batch is a day away, so this line stays in the spool.
      send(port, order(4, 8, 5));
      running.signal("TERM");
      assertThat(running.finish().status()).isZero();
    }
    for (String trace :
        List.of(
            "pipeline.yaml", ".lakehop/.broker/broker.log", ".lakehop/.broker/server.properties")) {
      Files.delete(work.resolve(trace));
    }
    try (FileSystem zip =
        FileSystems.newFileSystem(
            Path.of(System.getProperty("lakehop.store")), Map.of("create", "true"))) {
      copy(work, zip.getPath("/"));
    }
  }

  private static void send(int port, String line) throws IOException {
    try (Socket sender = new Socket(InetAddress.getLoopbackAddress(), port)) {
      sender.getOutputStream().write(line.getBytes(UTF_8));
      sender.shutdownOutput();
      assertThat(sender.getInputStream()).hasContent("ok 1\n");
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> all = Files.walk(from)) {
      for (Path source : all.toList()) {
        Path target = to.resolve(from.relativize(source).toString());
        if (Files.isDirectory(source)) {
          Files.createDirectories(target);
        } else {
          Files.copy(source, target);
        }
      }
    }
  }
}
