package dev.lakehop.streaming.format;

import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Checks one record, and gives it as the topic will hold it. */
public interface RecordReader {
  /**
   * A row of key and value, valid until the next call; null for a blank, which is no record.
   *
   * @throws BadRecord if the record cannot be taken
   */
  @Nullable InternalRow read(byte[] bytes, int from, int to);

  /** Goes past a record that is not to be read here, but may bear on those below it. */
  default void pass(byte[] bytes, int from, int to) {}

  /** The header in force, if the records so far have changed it. */
  default @Nullable CsvHeader laterHeader() {
    return null;
  }
}
