package dev.lakehop.streaming.codec;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;

/** The well-formed UTF-8 sequences of the Unicode standard, checked without decoding. */
public final class Utf8 {
  private Utf8() {}

  /** The length of the sequence that begins with a byte above 127, or 0 if it is ill-formed. */
  static int sequenceLength(byte[] bytes, int at, int end) {
    int lead = bytes[at] & 0xFF;
    int length = lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
    if (length == 0 || length > end - at) {
      return 0;
    }
    int second = bytes[at + 1] & 0xFF;
    int lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    int highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (second < lowest || second > highest) {
      return 0;
    }
    for (int i = 2; i < length; i++) {
      if ((bytes[at + i] & 0xC0) != 0x80) {
        return 0;
      }
    }
    return length;
  }

  /** Refuses bytes that are not UTF-8. */
  public static void require(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to) {
      if (to - at >= 8 && (Words.at(bytes, at) & Words.HIGH_BITS) == 0) {
        at += 8;
      } else {
        int length = bytes[at] >= 0 ? 1 : sequenceLength(bytes, at, to);
        if (length == 0) {
          throw illFormed(at - from);
        }
        at += length;
      }
    }
  }

  static BadRecord illFormed(int offset) {
    return new BadRecord(
        Reason.MALFORMED,
        "byte %d is not UTF-8. If this is a file in another character set, name it in \"encoding\""
            .formatted(offset + 1));
  }
}
