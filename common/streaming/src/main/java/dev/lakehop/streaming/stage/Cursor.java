package dev.lakehop.streaming.stage;

import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** One task's pass over one piece of a batch's input. */
public interface Cursor extends AutoCloseable {
  /** The next row, valid until the one after, or null at the end. */
  @Nullable InternalRow next();

  /** How many input records it has passed, those that became dead letters too. */
  long read();

  /** What the driver should learn once the piece has been read. */
  default String report() {
    return "";
  }

  @Override
  default void close() {}
}
