package dev.lakehop.streaming.topic;

import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.deadletter.BadRecord;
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

  public TopicRecord set(
      @Nullable ByteBuffer key, @Nullable ByteBuffer value, long offset, long timestamp) {
    this.key = key;
    this.value = value;
    this.offset = offset;
    this.timestamp = timestamp;
    return this;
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
