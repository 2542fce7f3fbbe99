package dev.lakehop.ingest.files;

import java.io.PrintStream;
import java.util.Locale;

/** One line on a terminal that shows how far a drain has come. */
final class ProgressBar {
  private static final int WIDTH = 30;

  private final String stage;
  private final PrintStream terminal;
  private final boolean wanted;
  private long total;
  private boolean shown;

  ProgressBar(String stage, PrintStream terminal, boolean wanted) {
    this.stage = stage;
    this.terminal = terminal;
    this.wanted = wanted;
  }

  void show(long bytesLeft) {
    total = Math.max(total, bytesLeft);
    if (!wanted || total < 1 << 20) {
      return;
    }
    long done = total - bytesLeft;
    int filled = (int) (WIDTH * done / total);
    terminal.printf(
        Locale.ROOT,
        "\r%s: [%s%s] %d%% of %,d MB",
        stage,
        "#".repeat(filled),
        " ".repeat(WIDTH - filled),
        100 * done / total,
        total / 1_000_000);
    terminal.flush();
    shown = true;
  }

  void clear() {
    if (shown) {
      terminal.print("\r\u001b[K");
      terminal.flush();
    }
    shown = false;
  }
}
