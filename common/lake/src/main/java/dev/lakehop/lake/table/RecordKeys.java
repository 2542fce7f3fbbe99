package dev.lakehop.lake.table;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.codec.KeyReader;
import dev.lakehop.streaming.codec.KeyWriter;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.codec.TimeFormats;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The {@code _hoodie_record_key} of a keyed table. It is spelled as a derived topic's key, so no
 * two keys collide, and it is also the key of the row in a feed.
 */
public final class RecordKeys {
  private final KeyWriter writer;
  private final KeyReader reader;

  public RecordKeys(TableColumns columns) {
    this(columns.declared(), columns.key());
  }

  /** For rows of any columns, among which are the key's with their declared types. */
  public RecordKeys(StructType columns, List<String> key) {
    Shape shape = new Shape(columns, key, Shape.Content.UPDATES, true);
    writer = new KeyWriter(shape);
    reader = new KeyReader(shape, TimeFormats.in(ZoneOffset.UTC));
  }

  /** The key of a row that begins with the declared columns, valid until the next call. */
  public UTF8String encode(InternalRow declared) {
    return requireNonNull(writer.write(declared), "the table has no key");
  }

  /** The key's columns, in its order and with declared types, valid until the next call. */
  public InternalRow decode(UTF8String recordKey) {
    return reader.read(recordKey.getBytes());
  }
}
