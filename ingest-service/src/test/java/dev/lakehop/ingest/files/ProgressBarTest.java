package dev.lakehop.ingest.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  private static String shown(boolean wanted, long... bytesLeft) {
    ByteArrayOutputStream terminal = new ByteArrayOutputStream();
    ProgressBar bar = new ProgressBar("intake", new PrintStream(terminal, true, UTF_8), wanted);
    LongStream.of(bytesLeft).forEach(bar::show);
    bar.clear();
    return terminal.toString(UTF_8);
  }

  @Test
  void itFillsOneLineAsTheBacklogShrinksAndThenClearsIt() {
    assertThat(shown(true, 3_000_000_000L, 1_000_000_000L, 0).split("\r"))
        .containsExactly(
            "",
            "intake: [                              ] 0% of 3,000 MB",
            "intake: [####################          ] 66% of 3,000 MB",
            "intake: [##############################] 100% of 3,000 MB",
            "\u001b[K");
  }

  @Test
  void itWritesNothingOffATerminalOrForLittleWork() {
    assertThat(shown(false, 3_000_000_000L, 0)).isEmpty();
    assertThat(shown(true, 1000, 0)).isEmpty();
  }
}
