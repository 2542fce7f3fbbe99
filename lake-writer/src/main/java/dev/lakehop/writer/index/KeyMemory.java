package dev.lakehop.writer.index;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.writer.change.Heap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The share of a JVM's heap that keys may take, so that a stage stops with advice before it is
 * full.
 */
final class KeyMemory {
  private static final long MOST_BYTES = Math.min(Heap.BYTES / 2, Heap.OLD_BYTES / 5 * 3);
  private static final AtomicLong TAKEN = new AtomicLong();

  private KeyMemory() {}

  /** The bytes count as taken even if this fails. */
  static void take(long bytes) {
    if (TAKEN.addAndGet(bytes) > MOST_BYTES) {
      throw new LakehopException(
          ("the table's keys need more than the %d MB that the heap can spare. Nothing is lost:"
                  + " start it with a larger heap, as in JAVA_OPTS=-Xmx%dg, or on more executors")
              .formatted(MOST_BYTES >> 20, (Heap.BYTES >> 29) + 1));
    }
  }

  static void giveBack(long bytes) {
    TAKEN.addAndGet(-bytes);
  }
}
