package dev.lakehop.streaming.topic;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.codec.KeyWriter;
import dev.lakehop.streaming.codec.Shape;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns a stage's rows into a topic's records. */
public interface RowEncoder {
  /** Gives any number of records for the row. */
  void encode(InternalRow row, Records out);

  /** Takes records, whose bytes it copies. A null value deletes the key. */
  interface Records {
    void add(@Nullable UTF8String key, @Nullable UTF8String value);
  }

  /** Makes encoders in tasks. */
  interface Factory extends Serializable {
    RowEncoder open();
  }

  /** For rows that hold a key and a value, ready to send. */
  static Factory encoded() {
    return () -> (row, out) -> out.add(row.getUTF8String(0), row.getUTF8String(1));
  }

  /**
   * For rows that begin with the shape's columns.
   *
   * @param present the ordinal of a boolean that is true unless the row is a delete, or -1
   */
  static Factory json(Shape shape, int present) {
    return () -> {
      KeyWriter keys = new KeyWriter(shape);
      JsonWriter values = new JsonWriter(shape.columns());
      Bytes value = new Bytes(256);
      return (row, out) -> {
        boolean delete = present >= 0 && (row.isNullAt(present) || !row.getBoolean(present));
        if (!delete) {
          values.writeRow(row, value.clear());
        }
        out.add(keys.write(row), delete ? null : value.view());
      };
    };
  }
}
