package dev.lakehop.streaming.metrics;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * A value that is slow to get, for a metric. Asking never waits: it gives the last value, and has
 * an old one fetched again in the background. So a scrape is answered while Kafka or S3 is away.
 */
public final class Sampled<T> {
  private final Callable<T> fetch;
  private final long maxAgeNanos;
  private final AtomicBoolean fetching = new AtomicBoolean();
  private volatile T value;
  private volatile long takenAt;

  public Sampled(T untilFetched, Duration maxAge, Callable<T> fetch) {
    this.fetch = fetch;
    maxAgeNanos = maxAge.toNanos();
    value = untilFetched;
    takenAt = System.nanoTime() - maxAgeNanos;
  }

  public T get() {
    if (System.nanoTime() - takenAt >= maxAgeNanos && fetching.compareAndSet(false, true)) {
      Thread thread = new Thread(this::refresh, "metric-sample");
      thread.setDaemon(true);
      thread.start();
    }
    return value;
  }

  /** Takes a value that the caller has fetched anyway. */
  public void set(T fresh) {
    value = fresh;
    takenAt = System.nanoTime();
  }

  private void refresh() {
    try {
      value = fetch.call();
    } catch (Exception e) {
      // The stage meets the same failure and reports it. A metric keeps its last value.
      LoggerFactory.getLogger(Sampled.class).debug("Cannot sample a metric", e);
    } finally {
      takenAt = System.nanoTime();
      fetching.set(false);
    }
  }
}
