package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's commands, taken from the README and run by a shell. */
class ReadmeTest {
  @TempDir Path folder;

  @Test
  void itHasNoCommandsButThoseRunHere() throws IOException {
    assertThat(Readme.blocks("sh"))
        .containsExactly(Readme.blockWith("lakehop demo"), Readme.blockWith("lakehop init"));
  }

  @Test
  void theDemoRunsWithNothingSetUpAndLeavesNoProcess() throws IOException {
    try (Shell shell = new Shell(folder)) {
      // Maven is what runs this test.
      Shell.Job demo =
          shell.type(Readme.blockWith("lakehop demo").replaceFirst("(?m)^mvn verify ", ""));
      Set<ProcessHandle> started = new HashSet<>();
      await()
          .atMost(Duration.ofMinutes(5))
          .until(() -> {
            demo.process().descendants().forEach(started::add);
            return !demo.process().isAlive();
          });
      Shell.Outcome outcome = demo.finish();

      assertThat(outcome.status()).as(outcome.err()).isZero();
      assertThat(outcome.out())
          .contains("Revenue by region", "shipped")
          .containsPattern("intake +20001 +20000 +1 +0 +true");
      assertThat(outcome.err().lines()).hasSizeLessThan(8);
      assertThat(started).isNotEmpty().noneMatch(process -> process.info().command().isPresent());
    }
  }

  @Test
  void threeLinesTakeAFileToALakeThatAnswersAQuery() throws IOException {
    Files.writeString(folder.resolve("sales.csv"), "day,price\n2024-01-31,1.5\n2024-02-01,2\n");
    try (Shell shell = new Shell(folder)) {
      Shell.Outcome outcome = shell.type(Readme.blockWith("lakehop init")).finish();

      assertThat(outcome.status()).as(outcome.err()).isZero();
      assertThat(outcome.out().lines().map(String::strip)).containsExactly("count(1)", "2");
    }
  }
}
