package dev.lakehop.ingest.admission;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetters;
import dev.lakehop.streaming.deadletter.Reason;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Where a task's records go: to the topic, or among the dead letters.
 *
 * @param recordLimit the most bytes of key and value that the topic takes
 */
public record Outlets(int recordLimit, DeadLetters letters) {
  /** The row of key and value, unless the broker would refuse it and so stop the stage. */
  static @Nullable InternalRow within(int recordLimit, @Nullable InternalRow row) {
    if (row != null && (long) bytes(row, 0) + bytes(row, 1) > recordLimit) {
      throw new BadRecord(
          Reason.TOO_LARGE,
          "the record is longer than the %d bytes that the topic's max.message.bytes leaves for it"
              .formatted(recordLimit));
    }
    return row;
  }

  private static int bytes(InternalRow row, int ordinal) {
    return row.isNullAt(ordinal) ? 0 : row.getUTF8String(ordinal).numBytes();
  }
}
