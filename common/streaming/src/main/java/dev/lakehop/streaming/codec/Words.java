package dev.lakehop.streaming.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes at a time. In each result only the lowest marked byte is exact. */
public final class Words {
  static final long HIGH_BITS = 0x8080808080808080L;
  private static final long ONES = 0x0101010101010101L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  static long at(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  /** Marks the bytes that are equal to an ASCII character. */
  static long equalTo(long word, char ascii) {
    return below(word ^ (ONES * ascii), 1);
  }

  /** Marks the bytes that JSON must escape. */
  static long escapable(long word) {
    return equalTo(word, '"') | equalTo(word, '\\') | below(word, ' ');
  }

  private static long below(long word, int limit) {
    return (word - ONES * limit) & ~word & HIGH_BITS;
  }

  static int firstMarked(long marks) {
    return Long.numberOfTrailingZeros(marks) >>> 3;
  }

  /** The first place of a byte that JSON must escape, or {@code to}. */
  static int firstEscapable(byte[] bytes, int from, int to) {
    return firstEscapableOr(bytes, from, to, '"');
  }

  /** The same, or that of an ASCII character if it comes first. */
  public static int firstEscapableOr(byte[] bytes, int from, int to, char ascii) {
    int at = from;
    // Looking past the end, where the array allows it, spares a loop over the last bytes.
    for (; at < to && at <= bytes.length - 8; at += 8) {
      long word = at(bytes, at);
      long marks = escapable(word) | equalTo(word, ascii);
      if (marks != 0) {
        return Math.min(to, at + firstMarked(marks));
      }
    }
    for (; at < to; at++) {
      byte next = bytes[at];
      if ((next & 0xFF) < ' ' || next == '"' || next == '\\' || next == ascii) {
        return at;
      }
    }
    return to;
  }

  /** The first place of an ASCII character from {@code from} on, or {@code to}. */
  public static int indexOf(byte[] bytes, int from, int to, char ascii) {
    int at = from;
    for (; at <= to - 8; at += 8) {
      long marks = equalTo(at(bytes, at), ascii);
      if (marks != 0) {
        return at + firstMarked(marks);
      }
    }
    while (at < to && bytes[at] != ascii) {
      at++;
    }
    return at;
  }
}
