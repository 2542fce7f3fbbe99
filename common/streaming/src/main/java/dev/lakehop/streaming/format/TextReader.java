package dev.lakehop.streaming.format;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.codec.ScalarParser;
import dev.lakehop.streaming.codec.Utf8;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A line becomes the column {@code value}, or goes on as it is if there are no columns. */
final class TextReader implements RecordReader {
  static final String COLUMN = "value";

  private final Outgoing out;
  private final InternalRow row;
  private final int ordinal;
  private final @Nullable ScalarParser parser;
  private final JsonWriter writer;
  private final Bytes value = new Bytes(256);

  TextReader(Rules rules) {
    StructType columns = rules.shape().columns();
    out = new Outgoing(rules.shape());
    row = new GenericInternalRow(columns.size());
    ordinal = List.of(columns.fieldNames()).indexOf(COLUMN);
    parser =
        ordinal < 0
            ? null
            : new ScalarParser(COLUMN, columns.apply(ordinal).dataType(), rules.times());
    writer = new JsonWriter(columns);
  }

  @Override
  public InternalRow read(byte[] bytes, int from, int to) {
    Utf8.require(bytes, from, to);
    if (parser == null) {
      return out.of(row, UTF8String.fromBytes(bytes, from, to - from));
    }
    parser.parse(bytes, from, to, row, ordinal);
    writer.writeRow(row, value.clear());
    return out.of(row, value.view());
  }
}
