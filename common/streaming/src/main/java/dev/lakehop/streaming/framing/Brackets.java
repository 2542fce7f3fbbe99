package dev.lakehop.streaming.framing;

/** Follows the strings and brackets of one JSON value to find its end. It checks nothing else. */
final class Brackets {
  boolean ended;

  /** Whether it ended because all its brackets closed. */
  boolean closed;

  private long depth;

  /** For each of the first 64 levels, a bit that is set if the level is an object. */
  private long objects;

  private boolean inString;
  private boolean escaped;
  private byte last;

  void reset() {
    ended = false;
    closed = false;
    depth = 0;
    inString = false;
    escaped = false;
    last = 0;
  }

  /** Reads on, and gives the place after the value, or {@code to} if it goes further. */
  int scan(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      byte next = bytes[at];
      if (inString) {
        // No string spans lines, so a lost quote turns only one line inside out.
        inString = next != '\n' && (escaped || next != '"');
        escaped = inString && !escaped && next == '\\';
      } else if (last != 0 && beginsAnother(next)) {
        ended = true;
        return at;
      } else if (next == '{' || next == '[') {
        if (depth < Long.SIZE) {
          objects = next == '{' ? objects | 1L << depth : objects & ~(1L << depth);
        }
        depth++;
        last = next;
      } else if ((next == '}' || next == ']') && --depth <= 0) {
        ended = true;
        closed = true;
        return at + 1;
      } else if (next > ' ' || next < 0 || last == 0) {
        inString = next == '"';
        last = next == 0 ? (byte) '?' : next;
      }
    }
    return to;
  }

  /** Whether the byte cannot be part of this value. */
  private boolean beginsAnother(byte next) {
    if (depth == 0) {
      return next == ',' || next == ']' || next == '\n' || next == '\r' || next == '{';
    }
    boolean inOutermostObject = depth == 1 && (objects & 1) != 0;
    return next == '{' && inOutermostObject && last != ':' && last != '"';
  }
}
