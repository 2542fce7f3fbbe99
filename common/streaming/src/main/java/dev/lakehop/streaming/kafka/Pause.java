package dev.lakehop.streaming.kafka;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.errors.InterruptException;

/** Waiting between two looks at something. */
public final class Pause {
  private Pause() {}

  public static void of(Duration length) {
    try {
      TimeUnit.NANOSECONDS.sleep(length.toNanos());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
