package dev.lakehop.streaming.host;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.util.SignalUtils;

/**
 * A clean stop on SIGTERM and Ctrl-C. A shutdown hook would not do: Spark's own hook would stop the
 * context under the last batch.
 */
public final class Signals {
  private static final Duration GRACE = Duration.ofSeconds(60);

  private Signals() {}

  /** The first signal calls {@code stop}. A second one, or a minute's wait, ends the process. */
  public static void onStop(Runnable stop) {
    AtomicBoolean asked = new AtomicBoolean();
    for (String signal : List.of("TERM", "INT")) {
      SignalUtils.register(
          signal,
          () -> {
            if (asked.getAndSet(true)) {
              return false;
            }
            stop.run();
            CompletableFuture.delayedExecutor(GRACE.toSeconds(), TimeUnit.SECONDS)
                .execute(Signals::giveUp);
            return true;
          });
    }
  }

  private static void giveUp() {
    System.err.println("The last batch did not end in time. The next start will finish it.");
    Runtime.getRuntime().halt(1);
  }
}
