package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads a record's key back into its columns, which is all that a delete has. */
public final class KeyReader {
  private final boolean derived;
  private final @Nullable StructField single;
  private final JsonRowReader reader;
  private final @Nullable ScalarParser scalar;
  private final InternalRow cell = new GenericInternalRow(1);

  public KeyReader(Shape shape, TimeFormats formats) {
    StructField[] fields =
        shape.key().stream().map(shape.columns()::apply).toArray(StructField[]::new);
    derived = shape.derived();
    single = fields.length == 1 ? fields[0] : null;
    reader = JsonRowReader.of(new StructType(fields), ordinal -> true, formats);
    scalar =
        single == null || Kind.of(single.dataType()).isNested()
            ? null
            : new ScalarParser(single.name(), single.dataType(), formats);
  }

  /**
   * A row of just the key's columns, in the key's order, valid until the next call.
   *
   * @throws BadRecord if the key does not suit them
   */
  public InternalRow read(byte[] key) {
    if (single == null) {
      return reader.read(key, 0, key.length);
    }
    Utf8.require(key, 0, key.length);
    byte[] text = key;
    if (derived) {
      String escaped = new String(key, UTF_8);
      if (escaped.equals("\\N")) {
        cell.setNullAt(0);
        return cell;
      }
      text = escaped.replace("\\\\", "\\").getBytes(UTF_8);
    }
    if (scalar != null) {
      scalar.parse(text, 0, text.length, cell, 0);
      return cell;
    }
    Bytes object = new Bytes(64).add('{').add(JsonWriter.quoted(single.name())).add(':');
    object.add(text).add('}');
    return reader.read(object.array(), 0, object.size());
  }
}
