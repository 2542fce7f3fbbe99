package dev.lakehop.writer.index;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Keys, each with a number and an {@code order_by} value, packed in a few large arrays: a map of
 * objects would take three times the memory, and keep the collector busy. An entry is known by its
 * address, and is never removed.
 */
public final class KeyMap implements AutoCloseable {
  /** The number of an entry that has just been added. */
  public static final int ABSENT = -1;

  private static final int KEY_LENGTH = 4;
  private static final int ORDER_LENGTH = 8;
  private static final int HEADER = 12;
  private static final int USUAL_ENTRY = 32;
  private static final int PAGE_BYTES = 256 << 10;
  private static final int PAGE_SHIFT = 16;
  private static final int MOST_PAGES = 1 << (Integer.SIZE - PAGE_SHIFT);

  /** Keys cannot be chosen to collide if the seed is not known. */
  private final int seed = new Random().nextInt();

  private final List<byte[]> pages = new ArrayList<>();

  /** A key's hash in the high half and its address in the low; zero if free. */
  private long[] slots = new long[1 << 10];

  private int used = PAGE_BYTES;
  private int size;
  private int slot;
  private long bytes;

  /** Keeps the compiler from removing the reads of {@link #expect}. */
  int touched;

  public int size() {
    return size;
  }

  /** The key's address, or that of a new entry with room for an order of that length. */
  public int add(UTF8String key, int orderLength) {
    if (size >= slots.length / 4 * 3) {
      grow();
    }
    int hash = probe(key);
    if (slots[slot] == 0) {
      size++;
      place(hash, append(key, orderLength, ABSENT));
    }
    return (int) slots[slot];
  }

  public void put(UTF8String key, UTF8String order, int number) {
    add(key, order.numBytes());
    setNumber(setOrder(order), number);
  }

  public boolean contains(UTF8String key) {
    probe(key);
    return slots[slot] != 0;
  }

  /**
   * Brings the memory of keys that are about to be looked up into the cache. Here the processor
   * waits for many of them at once, where each look-up alone would wait twice in turn.
   */
  public void expect(List<UTF8String> keys) {
    int mask = slots.length - 1;
    int[] found = new int[keys.size()];
    int sum = 0;
    for (int i = 0; i < found.length; i++) {
      found[i] = hash(keys.get(i));
    }
    for (int hash : found) {
      sum += (int) slots[hash & mask];
    }
    for (int i = 0; i < found.length; i++) {
      found[i] = (int) slots[seek(found[i], found[i])];
    }
    for (int i = 0; i < found.length && size > 0; i++) {
      byte[] page = page(found[i]);
      int start = (int) (offset(found[i]) - Platform.BYTE_ARRAY_OFFSET);
      sum += page[start] + page[Math.min(start + USUAL_ENTRY, page.length) - 1];
    }
    touched = sum;
  }

  /** The first slot from there on that is free or has this hash. */
  private int seek(int from, int hash) {
    int mask = slots.length - 1;
    int at = from & mask;
    while (slots[at] != 0 && (int) (slots[at] >> Integer.SIZE) != hash) {
      at = (at + 1) & mask;
    }
    return at;
  }

  private int hash(UTF8String key) {
    return Murmur3_x86_32.hashUnsafeBytes2(
            key.getBaseObject(), key.getBaseOffset(), key.numBytes(), seed)
        | Integer.MIN_VALUE;
  }

  /** Moves to the key's slot, or to the free one that it would get. */
  private int probe(UTF8String key) {
    int hash = hash(key);
    int at = seek(hash, hash);
    while (slots[at] != 0 && !key((int) slots[at]).equals(key)) {
      at = seek(at + 1, hash);
    }
    slot = at;
    return hash;
  }

  public int number(int address) {
    return Platform.getInt(page(address), offset(address));
  }

  public void setNumber(int address, int number) {
    Platform.putInt(page(address), offset(address), number);
  }

  public UTF8String key(int address) {
    return UTF8String.fromAddress(
        page(address), offset(address) + HEADER, length(address, KEY_LENGTH));
  }

  public UTF8String order(int address) {
    return UTF8String.fromAddress(
        page(address),
        offset(address) + HEADER + length(address, KEY_LENGTH),
        length(address, ORDER_LENGTH));
  }

  /**
   * Sets the order of the key that was last given to {@link #add}.
   *
   * @return its address, which changes if the entry has to move
   */
  public int setOrder(UTF8String order) {
    int address = (int) slots[slot];
    if (order.numBytes() > length(address, ORDER_LENGTH)) {
      address = append(key(address), order.numBytes(), number(address));
      place((int) (slots[slot] >> Integer.SIZE), address);
    }
    Platform.putInt(page(address), offset(address) + ORDER_LENGTH, order.numBytes());
    order.writeToMemory(page(address), offset(address) + HEADER + length(address, KEY_LENGTH));
    return address;
  }

  /** The address of every entry. */
  public IntStream addresses() {
    return LongStream.of(slots).filter(taken -> taken != 0).mapToInt(taken -> (int) taken);
  }

  private void place(int hash, int address) {
    slots[slot] = (long) hash << Integer.SIZE | Integer.toUnsignedLong(address);
  }

  private int append(UTF8String key, int orderLength, int number) {
    int length = (HEADER + key.numBytes() + orderLength + 3) & -4;
    if (length > PAGE_BYTES - used) {
      int pageBytes = Math.max(PAGE_BYTES, length);
      reserve(pages.size() < MOST_PAGES ? pageBytes : Runtime.getRuntime().maxMemory());
      pages.add(new byte[pageBytes]);
      used = 0;
    }
    int address = (pages.size() - 1) << PAGE_SHIFT | used / 4;
    used += length;
    setNumber(address, number);
    Platform.putInt(page(address), offset(address) + KEY_LENGTH, key.numBytes());
    Platform.putInt(page(address), offset(address) + ORDER_LENGTH, orderLength);
    key.writeToMemory(page(address), offset(address) + HEADER);
    return address;
  }

  private void grow() {
    long[] old = slots;
    reserve((long) old.length * Long.BYTES);
    slots = new long[old.length * 2];
    int mask = slots.length - 1;
    for (long taken : old) {
      if (taken != 0) {
        int at = (int) (taken >> Integer.SIZE) & mask;
        while (slots[at] != 0) {
          at = (at + 1) & mask;
        }
        slots[at] = taken;
      }
    }
  }

  private void reserve(long more) {
    bytes += more;
    KeyMemory.take(more);
  }

  private byte[] page(int address) {
    return pages.get(address >>> PAGE_SHIFT);
  }

  private static long offset(int address) {
    return Platform.BYTE_ARRAY_OFFSET + (address & ((1 << PAGE_SHIFT) - 1)) * 4L;
  }

  private int length(int address, int field) {
    return Platform.getInt(page(address), offset(address) + field);
  }

  /** How much memory it takes. */
  public long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    KeyMemory.giveBack(bytes);
    bytes = 0;
  }
}
