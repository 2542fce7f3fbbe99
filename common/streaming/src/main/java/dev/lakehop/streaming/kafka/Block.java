package dev.lakehop.streaming.kafka;

import java.nio.ByteBuffer;
import org.apache.kafka.common.record.CompressionType;
import org.apache.kafka.common.record.DefaultRecordBatch;

/**
 * Records for one partition, in the bytes of a Kafka record batch. The batch's header depends on
 * who sends it, so until then its room holds what the sender needs to know.
 */
public final class Block {
  static final int HEADER_BYTES = DefaultRecordBatch.RECORD_BATCH_OVERHEAD;
  private static final int PARTITION = 0;
  private static final int RECORDS = 4;
  private static final int COMPRESSION = 8;

  private final ByteBuffer bytes;

  /** The block that gave these {@link #bytes}. */
  public Block(byte[] bytes) {
    this.bytes = ByteBuffer.wrap(bytes);
  }

  Block(byte[] bytes, int partition, int records, CompressionType compression) {
    this(bytes);
    this.bytes.putInt(PARTITION, partition).putInt(RECORDS, records);
    this.bytes.putInt(COMPRESSION, compression.id);
  }

  public byte[] bytes() {
    return bytes.array();
  }

  public int partition() {
    return bytes.getInt(PARTITION);
  }

  public int records() {
    return bytes.getInt(RECORDS);
  }

  CompressionType compression() {
    return CompressionType.forId(bytes.getInt(COMPRESSION));
  }
}
