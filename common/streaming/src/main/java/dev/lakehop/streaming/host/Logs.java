package dev.lakehop.streaming.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.UsageException;
import java.io.PrintStream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.io.IoBuilder;

/** With {@code LAKEHOP_LOG_FORMAT=json}, each line on standard error becomes a JSON object. */
final class Logs {
  private static final String FORMAT = System.getenv().getOrDefault("LAKEHOP_LOG_FORMAT", "text");

  private Logs() {}

  static void start() {
    switch (FORMAT) {
      case "text" -> {}
      case "json" -> System.setErr(lines(Level.INFO));
      default ->
          throw new UsageException(
              "LAKEHOP_LOG_FORMAT is \"%s\". Use text or json".formatted(FORMAT));
    }
  }

  /** Where the reason for a failure goes. */
  static PrintStream errors() {
    return FORMAT.equals("json") ? lines(Level.ERROR) : System.err;
  }

  private static PrintStream lines(Level level) {
    return IoBuilder.forLogger("lakehop").setLevel(level).setCharset(UTF_8).buildPrintStream();
  }
}
