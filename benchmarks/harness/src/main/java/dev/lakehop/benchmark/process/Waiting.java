package dev.lakehop.benchmark.process;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what another process does. */
public final class Waiting {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private Waiting() {}

  public static void pause(Duration time) {
    LockSupport.parkNanos(time.toNanos());
  }

  /** Asks every few milliseconds until the answer is yes, and fails if the process ends first. */
  public static void until(String what, Child process, BooleanSupplier done) {
    long start = System.nanoTime();
    while (!done.getAsBoolean()) {
      process.requireAlive();
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw process.failure("waited %d minutes for %s".formatted(PATIENCE.toMinutes(), what));
      }
      pause(Duration.ofMillis(10));
    }
  }
}
