package dev.lakehop.streaming.kafka;

import java.nio.ByteBuffer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.CompressionType;
import org.apache.kafka.common.record.DefaultRecordBatch;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.MemoryRecordsBuilder;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.record.TimestampType;

/** Shows a producer a {@link Block} as a batch that it has filled itself and has yet to number. */
final class BlockAsBatch extends MemoryRecordsBuilder {
  private final byte[] bytes;
  private final int records;
  private final CompressionType compression;
  private final long time;

  BlockAsBatch(Block block, long time) {
    super(
        ByteBuffer.allocate(Block.HEADER_BYTES),
        RecordBatch.MAGIC_VALUE_V2,
        Compression.NONE,
        TimestampType.CREATE_TIME,
        0,
        RecordBatch.NO_TIMESTAMP,
        RecordBatch.NO_PRODUCER_ID,
        RecordBatch.NO_PRODUCER_EPOCH,
        RecordBatch.NO_SEQUENCE,
        false,
        false,
        RecordBatch.NO_PARTITION_LEADER_EPOCH,
        0);
    bytes = block.bytes();
    records = block.records();
    compression = block.compression();
    this.time = time;
    closeForRecordAppends();
  }

  /** The producer calls this each time before it sends, once the batch has its numbers. */
  @Override
  public void close() {
    DefaultRecordBatch.writeHeader(
        ByteBuffer.wrap(bytes),
        0,
        records - 1,
        bytes.length,
        magic(),
        compression,
        TimestampType.CREATE_TIME,
        time,
        time,
        producerId(),
        producerEpoch(),
        baseSequence(),
        isTransactional(),
        false,
        false,
        RecordBatch.NO_PARTITION_LEADER_EPOCH,
        records);
  }

  @Override
  public MemoryRecords build() {
    return MemoryRecords.readableRecords(ByteBuffer.wrap(bytes));
  }

  @Override
  public int numRecords() {
    return records;
  }

  @Override
  public int estimatedSizeInBytes() {
    return bytes.length;
  }
}
