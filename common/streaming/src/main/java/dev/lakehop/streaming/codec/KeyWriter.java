package dev.lakehop.streaming.codec;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Writes the key of a row: the text of one column, or else a JSON object. */
public final class KeyWriter {
  private final boolean keyed;
  private final boolean derived;
  private final int single;
  private final JsonWriter writer;
  private final Bytes out = new Bytes(64);

  /** For rows that begin with the shape's columns. */
  public KeyWriter(Shape shape) {
    int[] ordinals = shape.keyOrdinals();
    keyed = shape.keyed();
    derived = shape.derived();
    single = ordinals.length == 1 ? ordinals[0] : -1;
    writer =
        single >= 0
            ? new JsonWriter(shape.columns().apply(single).dataType())
            : new JsonWriter(shape.columns(), ordinals);
  }

  /** The key, valid until the next call; null if the shape has none. */
  public @Nullable UTF8String write(InternalRow row) {
    if (!keyed) {
      return null;
    }
    out.clear();
    if (single < 0) {
      writer.writeRow(row, out);
    } else if (row.isNullAt(single)) {
      out.add("\\N");
    } else {
      writer.writeText(row, single, out);
      if (derived && Words.indexOf(out.array(), 0, out.size(), '\\') < out.size()) {
        return UTF8String.fromString(out.toString().replace("\\", "\\\\"));
      }
    }
    return out.view();
  }
}
