package dev.lakehop.lake.read;

import java.io.PrintStream;
import java.nio.charset.Charset;
import org.apache.hudi.common.util.ObjectSizeCalculator;
import org.jspecify.annotations.Nullable;

/**
 * The library with which Hudi sizes objects prints two warnings to standard output when it starts,
 * and has no setting against that. They would land among a command's results.
 */
public final class QuietSizing {
  private static boolean started;

  private QuietSizing() {}

  /** Starts the library without its warnings. Call it before Hudi merges logs. */
  public static synchronized void start() {
    if (started) {
      return;
    }
    started = true;
    PrintStream real = System.out;
    System.setOut(
        new PrintStream(real, true, Charset.defaultCharset()) {
          @Override
          public void println(@Nullable String line) {
            if (line == null || !line.startsWith("# WARNING: Unable to")) {
              real.println(line);
            }
          }
        });
    try {
      ObjectSizeCalculator.getObjectSize(new Object());
    } finally {
      System.setOut(real);
    }
  }
}
