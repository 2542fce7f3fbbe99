package dev.lakehop.streaming.format;

import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.codec.Utf8;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** For JSON that was just written from a row of the declared types, and need not be parsed back. */
public final class TypedReader implements RecordReader {
  private final StructField[] fields;
  private final Supplier<InternalRow> source;
  private final Outgoing out;

  public TypedReader(StructType columns, List<String> key, Supplier<InternalRow> source) {
    fields = columns.fields();
    this.source = source;
    out = new Outgoing(new Shape(columns, key, Shape.Content.EVENTS, false));
  }

  @Override
  public InternalRow read(byte[] bytes, int from, int to) {
    Utf8.require(bytes, from, to);
    InternalRow row = source.get();
    for (int i = 0; i < fields.length; i++) {
      if (!fields[i].nullable() && row.isNullAt(i)) {
        throw JsonRowReader.missing(fields[i].name());
      }
    }
    return out.of(row, UTF8String.fromBytes(bytes, from, to - from));
  }
}
