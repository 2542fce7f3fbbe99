package dev.lakehop.streaming.codec;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Reads records, each one JSON object, straight from their bytes into one reused row. All of a
 * record's syntax is checked, but only the columns that are needed are converted.
 */
public final class JsonRowReader {
  private final JsonScanner scanner = new JsonScanner();
  private final @Nullable Respelling respelling;
  private final ObjectReader fields;
  private final InternalRow row;
  private int end;

  private JsonRowReader(
      StructType columns,
      IntPredicate needed,
      TimeFormats formats,
      @Nullable Respelling respelling) {
    this.respelling = respelling;
    fields = new ObjectReader("", columns, needed, 1, new JsonInput(scanner, formats, respelling));
    row = new SpecificInternalRow(columns);
  }

  /** A reader of the columns whose ordinals are {@code needed}; the others stay null. */
  public static JsonRowReader of(StructType columns, IntPredicate needed, TimeFormats formats) {
    return new JsonRowReader(columns, needed, formats, null);
  }

  /** A reader of all columns that also offers {@link #standardSpelling}. */
  public static JsonRowReader respelling(StructType columns, TimeFormats formats) {
    return new JsonRowReader(columns, ordinal -> true, formats, new Respelling());
  }

  /**
   * The row is valid until the next call, and its strings point into {@code bytes}.
   *
   * @throws BadRecord if the record is not JSON or does not suit the columns
   */
  public InternalRow read(byte[] bytes, int from, int to) {
    scanner.reset(bytes, from, to);
    end = to;
    if (respelling != null) {
      respelling.reset(bytes, from);
    }
    try {
      fields.read(row);
    } catch (BadRecord refusal) {
      // Broken syntax further on is the better explanation.
      scanner.reset(bytes, from, to);
      boolean object = scanner.peek() == '{';
      scanner.skipValue(0);
      scanner.expectEnd();
      throw object ? refusal : new BadRecord(Reason.MALFORMED, "the record is not a JSON object");
    }
    scanner.expectEnd();
    return row;
  }

  /**
   * The last record as it should stand in a topic: its own bytes, but for names and values of
   * declared columns that were spelled another way. Valid until the next {@link #read}.
   */
  public UTF8String standardSpelling() {
    return requireNonNull(respelling).finish(end);
  }

  /** The refusal of a record that lacks a column which may not be null. */
  public static BadRecord missing(String column) {
    return new BadRecord(Reason.MISSING, "column \"" + column + "\" is missing or null");
  }
}
