package dev.lakehop.streaming.metrics;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * How long the oldest waiting input has waited. It sees only the backlog's size: what grows is
 * noted with the time, and what shrinks is taken from the oldest. Records' own timestamps would not
 * do, since a producer may set them to anything.
 */
public final class LagClock {
  private record Arrival(long nanos, long amount) {}

  private final Deque<Arrival> waiting = new ArrayDeque<>();
  private long total;

  /** Takes in the backlog as it is now, and tells the age of its oldest part. */
  public synchronized Duration see(long backlog, long nanos) {
    if (backlog > total) {
      arrive(backlog - total, nanos);
    }
    for (long gone = total - backlog; gone > 0; ) {
      Arrival oldest = waiting.removeFirst();
      if (oldest.amount() > gone) {
        waiting.addFirst(new Arrival(oldest.nanos(), oldest.amount() - gone));
      }
      gone -= oldest.amount();
    }
    total = backlog;
    return Duration.ofNanos(waiting.isEmpty() ? 0 : nanos - waiting.getFirst().nanos());
  }

  /** Arrivals within a hundredth of the lag count as one, so a long lag takes little memory. */
  private void arrive(long amount, long nanos) {
    if (!waiting.isEmpty()
        && nanos - waiting.getLast().nanos() < (nanos - waiting.getFirst().nanos()) / 100) {
      Arrival last = waiting.removeLast();
      waiting.addLast(new Arrival(last.nanos(), last.amount() + amount));
    } else {
      waiting.addLast(new Arrival(nanos, amount));
    }
  }
}
