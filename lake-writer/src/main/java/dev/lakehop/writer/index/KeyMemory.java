package dev.lakehop.writer.index;

import dev.lakehop.pipeline.LakehopException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The share of a JVM's heap that keys may take, so that a stage stops with advice before it is
 * full.
 */
final class KeyMemory {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final long MOST_BYTES = Math.min(HEAP / 2, oldGeneration() / 5 * 3);
  private static final AtomicLong TAKEN = new AtomicLong();

  private KeyMemory() {}

  /**
   * Keys live long, and most of a small heap is the nursery. Only old pools have such a threshold.
   */
  private static long oldGeneration() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
        .mapToLong(pool -> pool.getUsage().getMax())
        .filter(bytes -> bytes > 0)
        .max()
        .orElse(HEAP);
  }

  /** The bytes count as taken even if this fails. */
  static void take(long bytes) {
    if (TAKEN.addAndGet(bytes) > MOST_BYTES) {
      throw new LakehopException(
          ("the table's keys need more than the %d MB that the heap can spare. Nothing is lost:"
                  + " start it with a larger heap, as in JAVA_OPTS=-Xmx%dg, or on more executors")
              .formatted(MOST_BYTES >> 20, (HEAP >> 29) + 1));
    }
  }

  static void giveBack(long bytes) {
    TAKEN.addAndGet(-bytes);
  }
}
