package dev.lakehop.streaming.topic;

import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.kafka.Kafka;
import java.nio.ByteBuffer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A record of a topic, as a decoder sees it. One object is reused for all of a partition's. */
public final class TopicRecord {
  private @Nullable ByteBuffer key;
  private @Nullable ByteBuffer value;
  private long offset;
  private long timestamp;
  private String origin = "";

  public TopicRecord set(
      @Nullable ByteBuffer key, @Nullable ByteBuffer value, long offset, long timestamp) {
    this.key = key;
    this.value = value;
    this.offset = offset;
    this.timestamp = timestamp;
    return this;
  }

  /** Shows the record that a dead letter holds. */
  public TopicRecord set(DeadLetter letter) {
    origin = letter.origin();
    return set(wrap(letter.key()), wrap(letter.value()), -1, Long.parseLong(letter.context()));
  }

  private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }

  /** Where a dead letter that is being replayed came from. */
  public String origin() {
    return origin;
  }

  /** A copy of the key. */
  public byte @Nullable [] key() {
    return Kafka.bytes(key);
  }

  /** A copy of the value. */
  public byte @Nullable [] value() {
    return Kafka.bytes(value);
  }

  /** Whether the value is null, which deletes the key. */
  public boolean isDelete() {
    return value == null;
  }

  /** Reads the value in place. */
  public InternalRow read(JsonRowReader reader) {
    if (value == null) {
      throw new BadRecord(Reason.MALFORMED, "the record has no value");
    }
    int from = value.arrayOffset() + value.position();
    return reader.read(value.array(), from, from + value.remaining());
  }

  /** The offset, or -1 for a dead letter being replayed. */
  public long offset() {
    return offset;
  }

  /** Kafka's timestamp, in milliseconds. */
  public long timestamp() {
    return timestamp;
  }
}
