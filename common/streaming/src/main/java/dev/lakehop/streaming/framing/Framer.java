package dev.lakehop.streaming.framing;

import dev.lakehop.streaming.codec.Limits;
import dev.lakehop.streaming.deadletter.DeadLetter;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into records, in bounded memory. Between two records it has no state, so another
 * framer can take over at any place where one has stood.
 */
public abstract class Framer {
  /** What one step came upon. */
  public enum Step {
    RECORD,
    /** A record past the limit. Only its start is at hand. */
    TOO_LARGE,
    /** The end, with nothing left over. */
    END,
    /** The end, in the middle of something that more bytes may finish. */
    UNFINISHED
  }

  /** A record and its line end. */
  static final int MOST_HELD = Limits.RECORD_BYTES + 2;

  final Window in;
  private final boolean closed;
  private byte[] bytes = new byte[0];
  private int from;
  private int to;
  private long line;
  private @Nullable Mark beforeUnfinished;

  /** {@code closed} says that the stream will not grow, so that its last record needs no end. */
  Framer(Window in, boolean closed) {
    this.in = in;
    this.closed = closed;
  }

  public abstract Step next();

  public byte[] bytes() {
    return bytes;
  }

  public int from() {
    return from;
  }

  public int to() {
    return to;
  }

  /** How many line ends had been counted before the record. */
  public long line() {
    return line;
  }

  /** What has passed, to the end of the last record. */
  public Mark passed() {
    return beforeUnfinished != null ? beforeUnfinished : in.passed();
  }

  /** Whether the end of the stream also ends a record. */
  boolean endCounts() {
    return closed && in.damage() == null;
  }

  /** The record is from the window's place to {@code end}. */
  Step found(int end) {
    bytes = in.bytes;
    from = in.at;
    to = end;
    line = in.lines;
    return Step.RECORD;
  }

  /** Keeps the start of the record at the window's place, and lets {@code skip} pass the rest. */
  Step tooLarge(BooleanSupplier skip) {
    bytes = in.peek(DeadLetter.KEPT_OF_TOO_LARGE);
    from = 0;
    to = bytes.length;
    line = in.lines;
    Mark before = in.passed();
    return skip.getAsBoolean() || endCounts() ? Step.TOO_LARGE : unfinishedSince(before);
  }

  Step unfinishedSince(Mark before) {
    retreatTo(before);
    return Step.UNFINISHED;
  }

  /** The stream has ended, and what has passed since the mark is to be read again. */
  void retreatTo(Mark before) {
    beforeUnfinished = before;
  }
}
