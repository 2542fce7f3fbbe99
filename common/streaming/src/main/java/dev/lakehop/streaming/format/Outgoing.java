package dev.lakehop.streaming.format;

import dev.lakehop.streaming.codec.KeyWriter;
import dev.lakehop.streaming.codec.Shape;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The reused row of key and value that goes to the sink. */
final class Outgoing {
  private final @Nullable Object[] cells = new Object[2];
  private final InternalRow row = new GenericInternalRow(cells);
  private final KeyWriter keys;

  Outgoing(Shape shape) {
    keys = new KeyWriter(shape);
  }

  InternalRow of(InternalRow columns, UTF8String value) {
    cells[0] = keys.write(columns);
    cells[1] = value;
    return row;
  }
}
