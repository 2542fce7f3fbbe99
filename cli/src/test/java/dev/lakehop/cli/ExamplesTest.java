package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakehop.testkit.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.spi.ToolProvider;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples do what they say. */
class ExamplesTest {
  @TempDir Path folder;

  private Path copy(String example, String... files) throws IOException {
    for (String file : files) {
      FileUtils.copyFile(
          Shell.ROOT.resolve("examples").resolve(example).resolve(file).toFile(),
          folder.resolve(example).resolve(file).toFile());
    }
    return folder.resolve(example);
  }

  @Test
  void wordCountGivesTheSameInSqlAndInJavaAndStopsCleanly() throws Exception {
    Path example = copy("word-count", "pipeline.yaml", "src/main/java/wordcount/WordCount.java");
    Path classes = Files.createDirectories(example.resolve("target/classes"));
    String source = example.resolve("src/main/java/wordcount/WordCount.java").toString();
    assertThat(
            tool(
                "javac",
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString(),
                source))
        .isZero();
    assertThat(
            tool(
                "jar",
                "cf",
                example.resolve("target/word-count.jar").toString(),
                "-C",
                classes.toString(),
                "."))
        .isZero();
    try (Shell shell = new Shell(example)) {
      int port = Ports.free();
      shell.environment.put("PORT", String.valueOf(port));
      Shell.Job running = shell.startStages(Ports.free());
      try (Socket sender = new Socket(InetAddress.getLoopbackAddress(), port)) {
        sender.getOutputStream().write("to be or not to be\n".getBytes(UTF_8));
        sender.shutdownOutput();
        assertThat(sender.getInputStream()).hasContent("ok 1\n");
      }
      await().atMost(Duration.ofMinutes(2)).until(() -> running.soFar().out().lines().count() == 8);
      running.signal("TERM");

      Shell.Outcome outcome = running.finish();
      assertThat(outcome.status()).as(outcome.err()).isZero();
      assertThat(outcome.rows().stream().map(row -> row.get("word").asText() + row.get("count")))
          .containsExactlyInAnyOrder("to2", "to2", "be2", "be2", "or1", "or1", "not1", "not1");
    }
  }

  private static int tool(String name, String... arguments) {
    return ToolProvider.findFirst(name).orElseThrow().run(System.out, System.out, arguments);
  }

  @Test
  void theMirrorEqualsTheShopsTable() throws IOException {
    Path shop = copy("shop", "pipeline.yaml").resolve("pipeline.yaml");
    Path mirror = copy("mirror", "pipeline.yaml").resolve("pipeline.yaml");
    new Shop(shop.resolveSibling("inbox")).placeOrders(2000);
    Commands.run(0, "run", "-f", shop, "intake", "store", "--drain");
    Commands.run(0, "run", "-f", mirror, "--drain");

    String query = "SELECT order_id, region, order_status, amount, update_time FROM %s ORDER BY 1";
    assertThat(Commands.run(0, "sql", "-f", mirror, query.formatted("mirror")).out())
        .contains("shipped")
        .isEqualTo(Commands.run(0, "sql", "-f", shop, query.formatted("orders")).out());
  }
}
