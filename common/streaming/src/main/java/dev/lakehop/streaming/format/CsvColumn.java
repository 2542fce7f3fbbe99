package dev.lakehop.streaming.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.codec.ScalarParser;
import dev.lakehop.streaming.codec.Words;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads the cells of one column into a row, and writes them as members of a JSON object. */
final class CsvColumn {
  private final StructField field;
  private final int ordinal;
  private final Kind kind;
  private final boolean padded;
  private final boolean key;
  private final int scale;

  /** What stands before its value in an object, from the comma on. */
  private final byte[] name;

  private final byte[][] nulls;
  private final ScalarParser parser;
  private final JsonWriter writer;
  private final LocalNumbers numbers;
  private final @Nullable JsonRowReader nested;

  CsvColumn(StructField field, int ordinal, Rules rules, CsvHeader header) {
    this.field = field;
    this.ordinal = ordinal;
    kind = Kind.of(field.dataType());
    padded = header.padded();
    key = IntStream.of(rules.shape().keyOrdinals()).anyMatch(part -> part == ordinal);
    scale = field.dataType() instanceof DecimalType decimal ? decimal.scale() : 0;
    Bytes label = new Bytes(16).add(',');
    JsonWriter.writeString(UTF8String.fromString(field.name()), label);
    name = label.add(':').copy();
    nulls = rules.nulls().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    parser = new ScalarParser(field.name(), field.dataType(), rules.times());
    writer = new JsonWriter(field.dataType());
    numbers =
        new LocalNumbers(
            rules.decimalMark() != null ? rules.decimalMark() : header.decimalMark(),
            header.delimiter(),
            kind.compareTo(Kind.LONG) <= 0);
    nested =
        kind.isNested()
            ? JsonRowReader.of(new StructType().add(field), i -> true, rules.times())
            : null;
  }

  /**
   * Adds a comma and a member, unless the cell is null. Only a key column is sure to be set in the
   * row.
   */
  void read(CsvCells cells, int cell, InternalRow row, Bytes out) {
    byte[] text = cells.text;
    int from = cells.start(cell);
    int to = cells.end(cell);
    boolean literal = kind == Kind.STRING && cells.quoted(cell);
    if (kind != Kind.STRING || (padded && !literal)) {
      while (from < to && (text[from] == ' ' || text[from] == '\t')) {
        from++;
      }
      while (from < to && (text[to - 1] == ' ' || text[to - 1] == '\t')) {
        to--;
      }
    }
    if (!literal && meansNull(text, from, to)) {
      setNull(row);
    } else if (kind == Kind.STRING && cells.verbatim) {
      if (key) {
        parser.parse(text, from, to, row, ordinal);
      }
      out.add(name).add('"').add(text, from, to).add('"');
    } else if (nested != null) {
      readNested(nested, Arrays.copyOfRange(text, from, to), row, out);
    } else if (kind.isNumber() && !numbers.isPlain(text, from, to)) {
      byte[] plain = respell(text, from, to);
      parser.parse(plain, 0, plain.length, row, ordinal);
      writer.write(row, ordinal, out.add(name));
    } else if (!parser.parse(text, from, to, row, ordinal) || !isAsWritten(text, from, to)) {
      writer.write(row, ordinal, out.add(name));
    } else if (kind.isNumber()) {
      out.add(name).add(text, from, to);
    } else {
      out.add(name).add('"').add(text, from, to).add('"');
    }
  }

  /** Whether a value that has been checked is surely spelled as the writer would spell it. */
  private boolean isAsWritten(byte[] text, int from, int to) {
    int length = to - from;
    boolean leadingDigit = length > 0 && text[from] > '0';
    return switch (kind) {
      case BYTE, SHORT, INT, LONG -> leadingDigit && text[to - 1] != '.';
      case DECIMAL -> leadingDigit && scale > 0 && length > scale && text[to - scale - 1] == '.';
      // Fifteen digits survive the round trip, and from ten million on there is an exponent.
      case DOUBLE ->
          leadingDigit
              && length <= 16
              && text[to - 1] > '0'
              && Words.indexOf(text, from, to, '.') < Math.min(to, from + 8);
      case DATE -> length == "2024-01-31".length();
      case TIMESTAMP ->
          text[to - 1] == 'Z'
              && (length == "2024-01-31T09:30:00Z".length()
                  || (length == "2024-01-31T09:30:00.250Z".length()
                      && (text[to - 2] | text[to - 3] | text[to - 4]) != '0'));
      default -> false;
    };
  }

  private void setNull(InternalRow row) {
    if (!field.nullable()) {
      throw JsonRowReader.missing(field.name());
    }
    row.setNullAt(ordinal);
  }

  private boolean meansNull(byte[] text, int from, int to) {
    for (byte[] word : nulls) {
      if (Arrays.equals(text, from, to, word, 0, word.length)) {
        return true;
      }
    }
    return from == to;
  }

  private void readNested(JsonRowReader json, byte[] cell, InternalRow row, Bytes out) {
    Bytes object = new Bytes(64).add('{').add(name, 1, name.length).add(cell).add('}');
    InternalRow read = json.read(object.array(), 0, object.size());
    if (read.isNullAt(0)) {
      setNull(row);
    } else {
      row.update(ordinal, read.get(0, field.dataType()));
      writer.write(row, ordinal, out.add(name));
    }
  }

  private byte[] respell(byte[] text, int from, int to) {
    try {
      return numbers.respell(new String(text, from, to - from, UTF_8)).getBytes(UTF_8);
    } catch (IllegalArgumentException e) {
      throw parser.refuse(text, from, to, String.valueOf(e.getMessage()));
    }
  }
}
