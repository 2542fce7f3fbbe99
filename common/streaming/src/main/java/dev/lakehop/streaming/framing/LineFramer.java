package dev.lakehop.streaming.framing;

import dev.lakehop.streaming.codec.Words;

/** A record is a line. */
public class LineFramer extends Framer {
  final char newline;
  private final boolean json;

  /** With {@code json}, a last line that is a whole object needs no line end. */
  public LineFramer(Window in, boolean closed, char newline, boolean json) {
    super(in, closed);
    this.newline = newline;
    this.json = json;
  }

  @Override
  public Step next() {
    int length = lineEnd(0);
    if (length > MOST_HELD) {
      return tooLarge(() -> in.skipLine(Long.MAX_VALUE, newline));
    }
    if (in.at + length == in.end) {
      if (length == 0) {
        return Step.END;
      }
      if (!endCounts() && !(json && ObjectFramer.isWhole(in.bytes, in.at, in.end))) {
        return Step.UNFINISHED;
      }
    }
    return take(length);
  }

  /**
   * How far from the window's place the next line end is, looking from {@code start} on. Without
   * one, it is the distance to the end of the stream, or one past the limit.
   */
  final int lineEnd(int start) {
    int length = Words.indexOf(in.bytes, in.at + start, in.end, newline) - in.at;
    while (in.at + length == in.end && length <= MOST_HELD && in.fill()) {
      length = Words.indexOf(in.bytes, in.at + length, in.end, newline) - in.at;
    }
    return length;
  }

  /** Takes this many bytes for the record, and passes the line end after them. */
  final Step take(int length) {
    int end = in.at + length;
    Step step = found(length > 0 && in.bytes[end - 1] == '\r' ? end - 1 : end);
    in.lines += end < in.end ? 1 : 0;
    in.at = Math.min(end + 1, in.end);
    return step;
  }
}
