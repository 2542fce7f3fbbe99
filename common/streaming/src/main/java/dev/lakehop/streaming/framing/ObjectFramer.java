package dev.lakehop.streaming.framing;

import dev.lakehop.streaming.format.Decoding;
import java.nio.charset.StandardCharsets;

/**
 * A record is a JSON object in an array or in a run of objects, on any number of lines. One that is
 * broken ends where the next must begin, so it does not swallow the rest of the file.
 */
public final class ObjectFramer extends Framer {
  private final boolean array;
  private final Brackets brackets = new Brackets();
  private boolean cutInRecord;

  public ObjectFramer(Window in, boolean closed, boolean array) {
    super(in, closed);
    this.array = array;
  }

  /** Whether the bytes are an object whose brackets all close, with at most spaces round it. */
  static boolean isWhole(byte[] bytes, int from, int to) {
    String text = new String(bytes, from, to - from, StandardCharsets.ISO_8859_1);
    int start = Decoding.afterMark(bytes, from, to) - from;
    int first = text.indexOf('{');
    if (first < 0 || !text.substring(start, first).isBlank()) {
      return false;
    }
    Brackets brackets = new Brackets();
    int end = brackets.scan(bytes, from + first, to);
    return brackets.closed && text.substring(end - from).isBlank();
  }

  /** Whether the last record ended with its own closing bracket. */
  boolean wellClosed() {
    return brackets.closed;
  }

  @Override
  public Step next() {
    // What lies between records is passed only with the next one, so a closing bracket is seen by
    // whoever comes to the end.
    int gap = 0;
    boolean arrayClosed = false;
    Mark beforeGap = null;
    while (true) {
      if (in.at + gap == in.end) {
        if (gap > MOST_HELD) {
          beforeGap = beforeGap == null ? in.passed() : beforeGap;
          in.pass(in.end, '\n');
          gap = 0;
        }
        if (!in.fill()) {
          retreatTo(beforeGap == null ? in.passed() : beforeGap);
          return array && !arrayClosed && !cutInRecord ? Step.UNFINISHED : Step.END;
        }
      }
      byte next = in.bytes[in.at + gap];
      if (next == '[' || next == ']' || next == ',') {
        arrayClosed = next == ']';
      } else if (next != ' ' && next != '\n' && next != '\r' && next != '\t' && next != 0x1E) {
        return record(gap);
      }
      gap++;
    }
  }

  private Step record(int gap) {
    brackets.reset();
    int length = gap;
    do {
      length = brackets.scan(in.bytes, in.at + length, in.end) - in.at;
    } while (!brackets.ended && length - gap <= MOST_HELD && in.fill());
    if (!brackets.ended && length - gap > MOST_HELD) {
      Mark before = in.passed();
      int held = length - gap;
      in.pass(in.at + gap, '\n');
      Step step = tooLarge(() -> skipRest(held));
      return step == Step.UNFINISHED ? unfinishedSince(before) : step;
    }
    if (!brackets.ended && !endCounts()) {
      return Step.UNFINISHED;
    }
    cutInRecord = !brackets.ended;
    int end = in.at + length;
    in.pass(in.at + gap, '\n');
    Step step = found(end);
    in.pass(end, '\n');
    return step;
  }

  private boolean skipRest(int held) {
    in.pass(in.at + held, '\n');
    while (!brackets.ended && in.fill()) {
      in.pass(brackets.scan(in.bytes, in.at, in.end), '\n');
    }
    cutInRecord = !brackets.ended;
    return brackets.ended;
  }
}
