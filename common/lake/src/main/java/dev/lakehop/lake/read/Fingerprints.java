package dev.lakehop.lake.read;

import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A set of keys or rows that keeps just 128 bits of each, however long they are. Its members can be
 * ticked off.
 */
public final class Fingerprints {
  private static final long FREE = 0;
  private static final long IN_USE = 1;
  private static final long TICKED = 2;

  /** Pairs of hashes, in open addressing. The first of a pair has the flags in its lowest bits. */
  private long[] slots = new long[128];

  private int size;
  private int ticked;

  /** False if it was there already. */
  public boolean add(UTF8String bytes) {
    long first = first(bytes);
    long second = second(bytes);
    int at = find(slots, first, second);
    if (slots[at] != FREE) {
      return false;
    }
    slots[at] = first;
    slots[at + 1] = second;
    if (++size > slots.length / 3) {
      grow();
    }
    return true;
  }

  public boolean contains(UTF8String bytes) {
    return size > 0 && slots[find(bytes)] != FREE;
  }

  /** False if it is not there. */
  public boolean tick(UTF8String bytes) {
    int at = find(bytes);
    if (slots[at] == FREE) {
      return false;
    }
    ticked += (slots[at] & TICKED) == 0 ? 1 : 0;
    slots[at] |= TICKED;
    return true;
  }

  public boolean isTicked(UTF8String bytes) {
    return (slots[find(bytes)] & TICKED) != 0;
  }

  public boolean hasTicked() {
    return ticked > 0;
  }

  public boolean hasUnticked() {
    return ticked < size;
  }

  private static long first(UTF8String bytes) {
    return (XXH64.hashUTF8String(bytes, 1) << 2) | IN_USE;
  }

  private static long second(UTF8String bytes) {
    return XXH64.hashUTF8String(bytes, 2);
  }

  private int find(UTF8String bytes) {
    return find(slots, first(bytes), second(bytes));
  }

  private static int find(long[] slots, long first, long second) {
    int mask = slots.length - 2;
    int at = (int) second & mask;
    while (slots[at] != FREE && ((slots[at] & ~TICKED) != first || slots[at + 1] != second)) {
      at = (at + 2) & mask;
    }
    return at;
  }

  private void grow() {
    long[] larger = new long[Math.multiplyExact(slots.length, 2)];
    for (int from = 0; from < slots.length; from += 2) {
      if (slots[from] != FREE) {
        int to = find(larger, slots[from] & ~TICKED, slots[from + 1]);
        larger[to] = slots[from];
        larger[to + 1] = slots[from + 1];
      }
    }
    slots = larger;
  }
}
