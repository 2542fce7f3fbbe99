package dev.lakehop.lake.table;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.codec.KeyReader;
import dev.lakehop.streaming.codec.KeyWriter;
import dev.lakehop.streaming.codec.TimeFormats;
import java.time.ZoneOffset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The {@code _hoodie_record_key} of a keyed table. It is spelled as a derived topic's key, so no
 * two keys collide, and it is also the key of the row in a feed.
 */
public final class RecordKeys {
  private final KeyWriter writer;
  private final KeyReader reader;

  public RecordKeys(TableColumns columns) {
    writer = new KeyWriter(columns.shape());
    reader = new KeyReader(columns.shape(), TimeFormats.in(ZoneOffset.UTC));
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
