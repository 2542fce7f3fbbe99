package dev.lakehop.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.codec.ScalarParser;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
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
    Bytes label = new Bytes(16);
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
    if ((literal || !meansNull(text, from, to)) && parse(text, from, to, row)) {
      writer.write(row, ordinal, out.add(out.size() == 0 ? '{' : ',').add(name));
    } else if (field.nullable()) {
      row.setNullAt(ordinal);
    } else {
      throw JsonRowReader.missing(field.name());
    }
  }

  private boolean meansNull(byte[] text, int from, int to) {
    for (byte[] word : nulls) {
      if (Arrays.equals(text, from, to, word, 0, word.length)) {
        return true;
      }
    }
    return from == to;
  }

  /** Sets the field, unless the cell is JSON's null. */
  private boolean parse(byte[] text, int from, int to, InternalRow row) {
    if (nested != null) {
      Bytes object = new Bytes(64).add('{').add(name).add(text, from, to).add('}');
      InternalRow read = nested.read(object.array(), 0, object.size());
      row.update(ordinal, read.get(0, field.dataType()));
      return !read.isNullAt(0);
    }
    if (kind.isNumber() && !numbers.isPlain(text, from, to)) {
      byte[] plain;
      try {
        plain = numbers.respell(new String(text, from, to - from, UTF_8)).getBytes(UTF_8);
      } catch (IllegalArgumentException e) {
        throw parser.refuse(text, from, to, String.valueOf(e.getMessage()));
      }
      parser.parse(plain, 0, plain.length, row, ordinal);
    } else {
      parser.parse(text, from, to, row, ordinal);
    }
    return true;
  }
}
