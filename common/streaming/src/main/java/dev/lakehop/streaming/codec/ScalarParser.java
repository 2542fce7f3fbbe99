package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Turns the text of one value into a field of a row, or refuses it: nothing is rounded, cut or
 * guessed. JSON values, cells of files and keys all pass through here.
 */
public final class ScalarParser {
  private static final int QUOTED_BYTES = 60;

  private final String column;
  private final DataType type;
  private final Kind kind;
  private final int precision;
  private final int scale;
  private final NumberParser numbers = new NumberParser();
  private final TimeParser times;

  public ScalarParser(String column, DataType type, TimeFormats formats) {
    this.column = column;
    this.type = type;
    kind = Kind.of(type);
    precision = type instanceof DecimalType decimal ? decimal.precision() : 0;
    scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
    times = new TimeParser(kind, formats);
  }

  /**
   * Sets the field from UTF-8 text. A string keeps pointing into {@code text}.
   *
   * @return false if a record in a topic spells this value another way
   * @throws BadRecord if the text is no value of the type
   */
  public boolean parse(byte[] text, int from, int to, InternalRow row, int ordinal) {
    try {
      switch (kind) {
        case STRING -> row.update(ordinal, UTF8String.fromBytes(text, from, to - from));
        case LONG, INT, SHORT, BYTE -> {
          setWhole(text, from, to, row, ordinal);
          return numbers.plain;
        }
        case DECIMAL -> row.update(ordinal, numbers.decimal(text, from, to, precision, scale));
        case DOUBLE -> row.setDouble(ordinal, numbers.real(text, from, to, false));
        case FLOAT -> row.setFloat(ordinal, (float) numbers.real(text, from, to, true));
        case TIMESTAMP, TIMESTAMP_NTZ -> {
          row.setLong(ordinal, times.parse(text, from, to));
          return times.standard;
        }
        case DATE -> {
          row.setInt(ordinal, (int) times.parse(text, from, to));
          return times.standard;
        }
        case BOOLEAN -> row.setBoolean(ordinal, truth(new String(text, from, to - from, UTF_8)));
        case BINARY -> row.update(ordinal, base64(Arrays.copyOfRange(text, from, to)));
        case ARRAY, MAP, STRUCT -> throw new IllegalArgumentException("it is a single value");
      }
      return true;
    } catch (IllegalArgumentException e) {
      throw refuse(text, from, to, String.valueOf(e.getMessage()));
    }
  }

  private void setWhole(byte[] text, int from, int to, InternalRow row, int ordinal) {
    switch (kind) {
      case LONG -> row.setLong(ordinal, numbers.whole(text, from, to, Long.MAX_VALUE));
      case INT -> row.setInt(ordinal, (int) numbers.whole(text, from, to, Integer.MAX_VALUE));
      case SHORT -> row.setShort(ordinal, (short) numbers.whole(text, from, to, Short.MAX_VALUE));
      default -> row.setByte(ordinal, (byte) numbers.whole(text, from, to, Byte.MAX_VALUE));
    }
  }

  private static boolean truth(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw new IllegalArgumentException("it is neither true nor false");
    };
  }

  private static byte[] base64(byte[] text) {
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("it is not Base64", e);
    }
  }

  /** The dead letter's cause for a value that does not suit the column. */
  public BadRecord refuse(byte[] text, int from, int to, String why) {
    String shown = new String(text, from, Math.min(to - from, QUOTED_BYTES), UTF_8);
    return new BadRecord(
        Reason.TYPE,
        "column \"%s\" (%s) cannot take %s%s: %s"
            .formatted(
                column,
                type.simpleString(),
                shown.isEmpty() ? "an empty string" : shown,
                to - from > QUOTED_BYTES ? "..." : "",
                why));
  }
}
