package dev.lakehop.streaming.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.lakehop.streaming.codec.Words;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits one CSV record into cells. Those that stand in it just as they read are left where they
 * are. Any other record goes to FastCSV, which sees each byte as one character, so that text is
 * never decoded only to be encoded again.
 */
public final class CsvCells {
  private static final Pattern PADDED_QUOTE = Pattern.compile(" \"|\" ");

  private final char delimiter;
  private final boolean padded;
  private final Feed feed = new Feed();
  private final Collector collector = new Collector();
  private @Nullable Iterator<Boolean> parser;

  /** Holds the cells: the record's own array, or that of the parser's results. */
  byte[] text = new byte[0];

  /** Whether no cell has a byte that JSON must escape. */
  boolean verbatim;

  private byte[] parsed = new byte[0];
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private boolean[] quoted = new boolean[16];
  private int count;

  public CsvCells(char delimiter, boolean padded) {
    this.delimiter = delimiter;
    this.padded = padded;
  }

  /** Reads one record. Throws {@link BadRecord} if its quotes or line ends are wrong. */
  public void read(byte[] bytes, int from, int to) {
    if (!findInPlace(bytes, from, to)) {
      parse(bytes, from, to);
    }
  }

  private boolean findInPlace(byte[] bytes, int from, int to) {
    count = 0;
    for (int at = from; at <= to; at++) {
      boolean inQuotes = at < to && bytes[at] == '"';
      int start = inQuotes ? at + 1 : at;
      at = Words.firstEscapableOr(bytes, start, to, inQuotes ? '"' : delimiter);
      add(start, at, inQuotes);
      if (inQuotes && (at == to || bytes[at++] != '"')) {
        return false;
      }
      if (at < to && bytes[at] != delimiter) {
        return false;
      }
    }
    text = bytes;
    verbatim = true;
    return true;
  }

  private void add(int start, int end, boolean inQuotes) {
    if (count == quoted.length) {
      quoted = Arrays.copyOf(quoted, 2 * count);
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
    }
    starts[count] = start;
    ends[count] = end;
    quoted[count++] = inQuotes;
  }

  /** Reads any record, the slow way. */
  void parse(byte[] bytes, int start, int end) {
    // A file with line ends of several kinds leaves parts of them round its records.
    int from = start;
    int to = end;
    while (from < to && isLineEnd(bytes[from])) {
      from++;
    }
    while (from < to && isLineEnd(bytes[to - 1])) {
      to--;
    }
    if (parsed.length < to - from + 1) {
      parsed = new byte[2 * (to - from + 1)];
    }
    text = parsed;
    verbatim = false;
    if (padded && PADDED_QUOTE.matcher(new String(bytes, from, to - from, ISO_8859_1)).find()) {
      feed(open(true), bytes, from, to, '\n');
      return;
    }
    Iterator<Boolean> kept = parser == null ? open(false) : parser;
    parser = null;
    // After a quoted cell with a lone carriage return in it, this parser overlooks a line feed.
    feed(kept, bytes, from, to, '\r');
    parser = kept;
  }

  private static boolean isLineEnd(byte next) {
    return next == '\r' || next == '\n';
  }

  private Iterator<Boolean> open(boolean trimming) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .trimWhitespacesAroundQuotes(trimming)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .build(collector, feed)
        .iterator();
  }

  private void feed(Iterator<Boolean> records, byte[] bytes, int from, int to, char lineEnd) {
    feed.lineEnd = lineEnd;
    feed.bytes = bytes;
    feed.at = from;
    feed.end = to;
    try {
      boolean _ = records.next();
    } catch (CsvParseException e) {
      throw malformed(
          "text follows a closing quote. A quote inside a quoted cell is written twice");
    }
    if (feed.at <= to) {
      throw malformed("a carriage return or a line feed stands outside quotes");
    }
    if (feed.at > to + 1) {
      throw malformed("a quote is opened and never closed");
    }
  }

  private static BadRecord malformed(String why) {
    return new BadRecord(Reason.MALFORMED, "not valid CSV: " + why);
  }

  public int count() {
    return count;
  }

  boolean quoted(int cell) {
    return quoted[cell];
  }

  int start(int cell) {
    return starts[cell];
  }

  int end(int cell) {
    return ends[cell];
  }

  /** Whether all cells from this one on hold nothing but spaces. */
  public boolean blankFrom(int cell) {
    for (int each = cell; each < count; each++) {
      for (int i = starts[each]; i < ends[each]; i++) {
        if (text[i] != ' ' && text[i] != '\t') {
          return false;
        }
      }
    }
    return true;
  }

  /** The cells as text. Throws {@link BadRecord} if they are not in this character set. */
  public List<String> texts(Charset charset) {
    return IntStream.range(0, count)
        .mapToObj(i -> Decoding.text(charset, text, start(i), end(i)))
        .toList();
  }

  /**
   * One record and a line end. It pauses before that and after any inner one, to show where parsing
   * ended.
   */
  private static final class Feed extends Reader {
    byte[] bytes = new byte[0];
    int at;
    int end;
    char lineEnd;

    @Override
    public int read(char[] chars, int offset, int most) {
      if (at > end) {
        at = end + 2;
        return -1;
      }
      if (at == end) {
        chars[offset] = lineEnd;
        at++;
        return 1;
      }
      int limit = Math.min(end, at + most);
      int length = 0;
      while (at + length < limit) {
        byte next = bytes[at + length];
        chars[offset + length++] = (char) (next & 0xFF);
        if (isLineEnd(next)) {
          break;
        }
      }
      at += length;
      return length;
    }

    @Override
    public void close() {}
  }

  private final class Collector extends CsvCallbackHandler<Boolean> {
    @Override
    protected void beginRecord(long line) {
      count = 0;
    }

    @Override
    protected void addField(char[] chars, int offset, int length, boolean inQuotes) {
      byte[] out = parsed;
      int start = count == 0 ? 0 : ends[count - 1];
      for (int i = 0; i < length; i++) {
        out[start + i] = (byte) chars[offset + i];
      }
      add(start, start + length, inQuotes);
    }

    @Override
    protected Boolean buildRecord() {
      return true;
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return count;
    }

    @Override
    protected void setComment(char[] chars, int offset, int length) {}

    @Override
    protected void setEmpty() {}
  }
}
