package dev.lakehop.streaming.framing;

import dev.lakehop.streaming.codec.Words;

/**
 * A record is a line, or several if a quoted cell holds line ends. A quote that is never properly
 * closed spoils only its own line, and not the rest of the file.
 */
public final class CsvFramer extends LineFramer {
  private static final int STRAY = -1;
  private static final int UNDECIDED = -2;

  private final char delimiter;
  private final boolean padded;

  /** Where the line under study ends, from the window's place. */
  private int lineEnd;

  private int innerLines;

  /**
   * The offset up to which there is no quote. Most files have few, so one search serves many rows.
   */
  private long unquotedTo;

  public CsvFramer(Window in, boolean closed, char newline, char delimiter, boolean padded) {
    super(in, closed, newline, false);
    this.delimiter = delimiter;
    this.padded = padded;
  }

  @Override
  public Step next() {
    lineEnd = lineEnd(0);
    innerLines = 0;
    if (unquotedTo < in.offset() + lineEnd) {
      unquotedTo = in.offset() + Words.indexOf(in.bytes, in.at, in.end, '"') - in.at;
    }
    int at = (int) Math.min(lineEnd, unquotedTo - in.offset());
    while (at >= 0 && at < lineEnd && lineEnd <= MOST_HELD) {
      at = quoteFrom(at);
      at = at < lineEnd && opensCell(at) ? afterCell(at + 1) : at + 1;
    }
    boolean unended = in.at + lineEnd == in.end;
    if (at == STRAY || lineEnd > MOST_HELD || (innerLines == 0 && unended)) {
      return super.next();
    }
    if (at == UNDECIDED || (unended && !endCounts())) {
      return Step.UNFINISHED;
    }
    Step step = take(lineEnd);
    in.lines += innerLines;
    return step;
  }

  private int quoteFrom(int at) {
    return Words.indexOf(in.bytes, in.at + at, in.at + lineEnd, '"') - in.at;
  }

  private boolean opensCell(int quote) {
    int before = quote - 1;
    while (padded && before >= 0 && in.bytes[in.at + before] == ' ') {
      before--;
    }
    return before < 0 || in.bytes[in.at + before] == delimiter;
  }

  /** The place after the closing quote of the cell whose content starts here. */
  private int afterCell(int start) {
    int at = quoteFrom(start);
    while (true) {
      if (at == lineEnd) {
        if (in.at + lineEnd == in.end) {
          return endCounts() ? STRAY : UNDECIDED;
        }
        innerLines++;
        lineEnd = lineEnd(lineEnd + 1);
        if (lineEnd > MOST_HELD) {
          return STRAY;
        }
        at = quoteFrom(at + 1);
        continue;
      }
      int next = at + 1 == lineEnd ? delimiter : in.bytes[in.at + at + 1];
      if (next != '"') {
        return next == delimiter || next == '\r' || (padded && next == ' ') ? at + 1 : STRAY;
      }
      at = quoteFrom(at + 2);
    }
  }
}
