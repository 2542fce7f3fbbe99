package dev.lakehop.streaming.codec;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;

/** The stated limits of one record. */
public final class Limits {
  /** The most bytes that a record may have where it enters a pipeline. */
  public static final int RECORD_BYTES = 4 << 20;

  /** The most objects and arrays that may lie inside each other. */
  public static final int NESTING = 100;

  /** The most bytes of a Kafka message: a record may grow when it is escaped, and has headers. */
  public static final int MESSAGE_BYTES = 32 << 20;

  private Limits() {}

  /** The refusal of a record that is longer than {@link #RECORD_BYTES}. */
  public static BadRecord tooLarge() {
    return new BadRecord(
        Reason.TOO_LARGE,
        "the record is longer than the limit of " + (RECORD_BYTES >> 20) + " MiB");
  }
}
