package dev.lakehop.streaming.stage;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.errors.InterruptException;

/** How other threads steer a stage's loop. */
public final class Controls {
  private final boolean draining;
  private final Semaphore wakes = new Semaphore(0);
  private final AtomicLong turns = new AtomicLong();
  private volatile boolean stopping;

  public Controls(boolean draining) {
    this.draining = draining;
  }

  public boolean draining() {
    return draining;
  }

  public boolean stopping() {
    return stopping;
  }

  /** Ends the stage after the batch that it is in. */
  public void stop() {
    stopping = true;
    wake();
  }

  /** Says that input has arrived, so an idle stage looks at once. */
  public void wake() {
    if (wakes.availablePermits() == 0) {
      wakes.release();
    }
  }

  /** Notes that the stage's loop is alive. */
  void turn() {
    turns.incrementAndGet();
  }

  long turns() {
    return turns.get();
  }

  void sleep(Duration most) {
    turn();
    try {
      boolean _ = wakes.tryAcquire(most.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
