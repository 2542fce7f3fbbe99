package dev.lakehop.streaming.codec;

import java.util.Arrays;

/** Bytes that are expected, held so that most can be recognised in two comparisons. */
final class Token {
  final int length;
  private final byte[] bytes;
  private final long head;
  private final long headMask;
  private final long tail;

  Token(byte[] bytes) {
    this.bytes = bytes;
    length = bytes.length;
    head = Words.at(Arrays.copyOf(bytes, 8), 0);
    headMask = length >= 8 ? -1 : (1L << (8 * length)) - 1;
    tail = length > 8 ? Words.at(bytes, length - 8) : 0;
  }

  /** Whether the token stands at this place of a text that ends at {@code end}. */
  boolean isAt(byte[] text, int at, int end) {
    if (length > end - at) {
      return false;
    }
    if (length > 24 || at > text.length - 8) {
      return Arrays.equals(bytes, 0, length, text, at, at + length);
    }
    return (Words.at(text, at) & headMask) == head
        && (length <= 8 || Words.at(text, at + length - 8) == tail)
        && (length <= 16 || Words.at(text, at + 8) == Words.at(bytes, 8));
  }
}
