package dev.lakehop.streaming.codec;

import org.apache.spark.unsafe.types.UTF8String;

/** A copy of a record in which some stretches are replaced, made only if any are. */
final class Respelling {
  private final Bytes copy = new Bytes(256);
  private byte[] original = new byte[0];
  private int start;
  private int copiedTo;

  void reset(byte[] text, int from) {
    original = text;
    start = from;
    copiedTo = from;
    copy.clear();
  }

  /** Drops a stretch, and gives the buffer that takes what stands in its place. */
  Bytes replace(int from, int to) {
    copy.add(original, copiedTo, from);
    copiedTo = to;
    return copy;
  }

  UTF8String finish(int end) {
    return copiedTo == start
        ? UTF8String.fromBytes(original, start, end - start)
        : replace(end, end).view();
  }
}
