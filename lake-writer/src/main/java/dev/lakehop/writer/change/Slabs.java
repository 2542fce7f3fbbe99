package dev.lakehop.writer.change;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Lends a bounded number of large arrays. Those given back are used again, or collected at need.
 */
final class Slabs {
  private final int bytesEach;
  private final Deque<SoftReference<byte[]>> idle = new ArrayDeque<>();
  private long left;

  Slabs(int bytesEach, long bytesInAll) {
    this.bytesEach = bytesEach;
    left = bytesInAll / bytesEach;
  }

  /** Nothing if all are lent, or if none is that large. */
  synchronized Optional<byte[]> take(int bytes) {
    if (left == 0 || bytes > bytesEach) {
      return Optional.empty();
    }
    left--;
    byte[] slab = null;
    while (slab == null && !idle.isEmpty()) {
      slab = idle.pop().get();
    }
    return Optional.of(slab == null ? new byte[bytesEach] : slab);
  }

  /** Takes back arrays that nothing will touch again. */
  synchronized void reuse(List<byte[]> slabs) {
    slabs.forEach(slab -> idle.push(new SoftReference<>(slab)));
    writeOff(slabs);
  }

  /** Leaves arrays to whoever still has them, and lends new ones in their place. */
  synchronized void writeOff(List<byte[]> slabs) {
    left += slabs.size();
  }
}
