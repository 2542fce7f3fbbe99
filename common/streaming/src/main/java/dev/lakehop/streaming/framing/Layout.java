package dev.lakehop.streaming.framing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.codec.Words;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.format.CsvHeader;
import dev.lakehop.streaming.format.Decoding;
import dev.lakehop.streaming.format.RecordReader;
import dev.lakehop.streaming.format.Rules;
import java.io.ByteArrayInputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a file of text is cut into records, as its first bytes tell.
 *
 * @param start where its records begin: after a byte-order mark, title lines and a header
 * @param header that of a CSV file
 */
public record Layout(Style style, char newline, int start, @Nullable CsvHeader header) {
  /** How much of a file's start nearly always tells its layout. */
  public static final int HEAD_BYTES = 64 << 10;

  /** How many records must all be malformed for the whole file to count as wrong. */
  private static final int HOPELESS = 100;

  /** What ends a record. */
  public enum Style {
    LINES,
    JSON_LINES,
    JSON_ARRAY,
    JSON_RUN,
    CSV
  }

  /**
   * The layout of a file that begins with these bytes, or nothing if more are needed to tell.
   *
   * @param all whether there are no more to be had
   * @throws BadRecord if the file is wrong as a whole
   */
  public static Optional<Layout> of(byte[] head, boolean all, Rules rules, boolean decoded) {
    requireText(head, rules);
    int start = Decoding.afterMark(head, 0, head.length);
    if (start > 0 && !rules.charset(decoded).equals(UTF_8)) {
      throw new BadRecord(
          Reason.MALFORMED,
          "the file's byte-order mark says that it is UTF-8, and \"encoding\" says %s"
              .formatted(rules.encoding()));
    }
    boolean oldMac =
        Words.indexOf(head, 0, head.length, '\n') == head.length
            && Words.indexOf(head, 0, head.length, '\r') < head.length - 1;
    return switch (rules.format()) {
      case TEXT -> Optional.of(new Layout(Style.LINES, oldMac ? '\r' : '\n', start, null));
      case CSV -> new HeaderSearch(head, start, all, rules, decoded).layout();
      case JSON, PARQUET ->
          jsonStyle(head, start, all).map(style -> new Layout(style, '\n', start, null));
    };
  }

  private static void requireText(byte[] head, Rules rules) {
    int zeros = 0;
    for (int i = 0; i < Math.min(head.length, 64); i++) {
      zeros += head[i] == 0 ? 1 : 0;
    }
    boolean wideMark = head.length > 1 && (head[0] ^ head[1]) == 1 && (head[0] | 1) == -1;
    if (wideMark || zeros > 3) {
      throw new BadRecord(
          Reason.MALFORMED,
          ("the file is not text in %s. If it is UTF-16, say so in \"encoding\". A workbook or a"
                  + " zip archive must be saved as text first")
              .formatted(rules.encoding()));
    }
  }

  private static Optional<Style> jsonStyle(byte[] head, int start, boolean all) {
    int first = nextToken(head, start);
    // A comment or a code fence above the JSON is a dead letter, and says nothing of the rest.
    while (first < head.length && "/#`".indexOf(head[first]) >= 0) {
      first = nextToken(head, Words.indexOf(head, first, head.length, '\n'));
    }
    int second = nextToken(head, first + 1);
    if (second >= head.length) {
      return all ? Optional.of(Style.JSON_LINES) : Optional.empty();
    }
    boolean breaksAtOnce = Words.indexOf(head, first, second, '\n') < second;
    if (head[first] == '[' && (breaksAtOnce || "{]n".indexOf(head[second]) >= 0)) {
      return Optional.of(Style.JSON_ARRAY);
    }
    if (head[first] != '{') {
      return Optional.of(Style.JSON_LINES);
    }
    if (breaksAtOnce) {
      return Optional.of(Style.JSON_RUN);
    }
    Brackets object = new Brackets();
    int end = object.scan(head, first, head.length);
    if (!object.closed) {
      return object.ended || all ? Optional.of(Style.JSON_LINES) : Optional.empty();
    }
    int after = nextToken(head, end);
    int lineEnd = Words.indexOf(head, first, head.length, '\n');
    boolean run = lineEnd < end || (after < lineEnd && (head[after] == '{' || head[after] == ','));
    return Optional.of(run ? Style.JSON_RUN : Style.JSON_LINES);
  }

  private static int nextToken(byte[] bytes, int from) {
    int at = from;
    while (at < bytes.length && bytes[at] >= 0 && bytes[at] <= ' ') {
      at++;
    }
    return at;
  }

  /** Whether any line end is the end of a record, so that reading can start anywhere. */
  public boolean byLine() {
    return style == Style.LINES || style == Style.JSON_LINES;
  }

  public Framer framer(Window in, boolean closed) {
    return switch (style) {
      case LINES, JSON_LINES -> new LineFramer(in, closed, newline, style == Style.JSON_LINES);
      case JSON_ARRAY, JSON_RUN -> new ObjectFramer(in, closed, style == Style.JSON_ARRAY);
      case CSV ->
          new CsvFramer(in, closed, newline, requireNonNull(header).delimiter(), header.padded());
    };
  }

  /** A framer of the whole records in the head, after its start. */
  public Framer framer(byte[] head, boolean closed) {
    return framer(
        new Window(new ByteArrayInputStream(head, start, head.length - start), start), closed);
  }

  /**
   * Refuses a file that begins with many records, of which not one is of its format.
   *
   * @param top stands at the file's start
   */
  public void requireHope(Window top, RecordReader reader) {
    top.skipTo(start, newline);
    Framer records = framer(top, false);
    BadRecord first = null;
    int malformed = 0;
    while ((malformed < HOPELESS || top.offset() < HEAD_BYTES)
        && records.next() == Framer.Step.RECORD) {
      try {
        if (reader.read(records.bytes(), records.from(), records.to()) != null) {
          return;
        }
      } catch (BadRecord cause) {
        if (cause.reason() != Reason.MALFORMED) {
          return;
        }
        first = first == null ? cause : first;
        malformed++;
      }
    }
    if (first != null && malformed >= HOPELESS) {
      throw new BadRecord(
          Reason.MALFORMED,
          "the file's first %d records are all malformed, so it was left unread. The first: %s"
              .formatted(HOPELESS, first.message()));
    }
  }
}
