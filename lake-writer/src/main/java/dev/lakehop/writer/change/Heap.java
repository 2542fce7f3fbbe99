package dev.lakehop.writer.change;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

/** The sizes of this JVM's heap. */
public final class Heap {
  public static final long BYTES = Runtime.getRuntime().maxMemory();

  /**
   * The room for what lives long, since most of a small heap is the nursery. Only old pools have a
   * usage threshold.
   */
  public static final long OLD_BYTES =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .mapToLong(pool -> pool.getUsage().getMax())
          .filter(bytes -> bytes > 0)
          .max()
          .orElse(BYTES);

  private Heap() {}
}
