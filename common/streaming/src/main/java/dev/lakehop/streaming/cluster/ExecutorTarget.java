package dev.lakehop.streaming.cluster;

import java.time.Duration;

/**
 * How many executors a process should have. The number doubles while input waits too long, and
 * falls by one after each calm spell.
 */
final class ExecutorTarget {
  private final int least;
  private final int most;
  private final Duration patience;
  private final Duration calm;
  private int target;
  private long settledAt;
  private long troubledAt;

  /**
   * Starts at the least.
   *
   * @param patience the lag that is too long, and the time that new executors get to show effect
   */
  ExecutorTarget(int least, int most, Duration patience, Duration calm, long nanos) {
    this.least = least;
    this.most = most;
    this.patience = patience;
    this.calm = calm;
    target = least;
    settledAt = nanos;
    troubledAt = nanos;
  }

  int next(Duration lag, int running, long nanos) {
    if (running < target) {
      // Until those asked for have come, the lag says nothing of whether they are enough.
      settledAt = nanos;
    }
    if (lag.compareTo(patience.dividedBy(2)) > 0) {
      troubledAt = nanos;
    }
    if (lag.compareTo(patience) > 0 && nanos - settledAt >= patience.toNanos()) {
      target = (int) Math.min(most, 2L * target);
      settledAt = nanos;
    } else if (nanos - troubledAt >= calm.toNanos()) {
      target = Math.max(least, target - 1);
      troubledAt = nanos;
    }
    return target;
  }
}
