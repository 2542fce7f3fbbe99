package dev.lakehop.streaming.topic;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Turns one partition's records into a stage's rows, in order. */
public interface RecordDecoder {
  /**
   * The record's row, valid until the next call, or null if it rightly gives none.
   *
   * @throws BadRecord to make it a dead letter
   */
  @Nullable InternalRow decode(TopicRecord record);

  /** What the driver should learn once the partition's range has been read. */
  default String report() {
    return "";
  }

  /** Makes decoders in tasks. */
  interface Factory extends Serializable {
    /** The partition given for dead letters being replayed. */
    int REPLAY = -1;

    RecordDecoder open(int partition);
  }
}
