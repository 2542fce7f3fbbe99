package dev.lakehop.lake.read;

import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.types.UTF8String;

/** A set of keys or rows that keeps just 128 bits of each, however long they are. */
public final class Fingerprints {
  private static final long FREE = 0;
  private static final long REMOVED = 2;

  /** Pairs of hashes, in open addressing. The first of a pair in use is odd. */
  private long[] slots = new long[128];

  private int used;
  private int size;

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
    size++;
    if (++used > slots.length / 3) {
      grow();
    }
    return true;
  }

  public boolean contains(UTF8String bytes) {
    return size > 0 && slots[find(slots, first(bytes), second(bytes))] != FREE;
  }

  /** False if it was not there. */
  public boolean remove(UTF8String bytes) {
    int at = find(slots, first(bytes), second(bytes));
    if (slots[at] == FREE) {
      return false;
    }
    slots[at] = REMOVED;
    size--;
    return true;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  private static long first(UTF8String bytes) {
    return XXH64.hashUTF8String(bytes, 1) | 1;
  }

  private static long second(UTF8String bytes) {
    return XXH64.hashUTF8String(bytes, 2);
  }

  private static int find(long[] slots, long first, long second) {
    int mask = slots.length - 2;
    int at = (int) first & mask;
    while (slots[at] != FREE && (slots[at] != first || slots[at + 1] != second)) {
      at = (at + 2) & mask;
    }
    return at;
  }

  private void grow() {
    long[] larger = new long[Math.multiplyExact(slots.length, 2)];
    for (int from = 0; from < slots.length; from += 2) {
      if ((slots[from] & 1) == 1) {
        int to = find(larger, slots[from], slots[from + 1]);
        larger[to] = slots[from];
        larger[to + 1] = slots[from + 1];
      }
    }
    slots = larger;
    used = size;
  }
}
