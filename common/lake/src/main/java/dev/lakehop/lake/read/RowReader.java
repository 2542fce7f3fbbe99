package dev.lakehop.lake.read;

import dev.lakehop.lake.timeline.Slice;
import java.io.Serializable;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads chosen columns of a table, in tasks. Its rows begin with the {@link #columns}, and may have
 * more after them.
 */
public sealed interface RowReader extends Serializable permits OwnReader, HudiReader {
  StructType columns();

  /** The rows that a query would see in the slice. */
  Pass<InternalRow> rows(Slice slice);

  /** Something that gives a row's key as a topic spells it, valid until the next call. */
  Function<InternalRow, UTF8String> keys();

  /** A reader of no more than it takes to tell each row's key. */
  RowReader ofKeys();
}
