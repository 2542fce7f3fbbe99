package dev.lakehop.streaming.kafka;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.codec.Limits;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.utils.ByteBufferOutputStream;
import org.apache.kafka.common.utils.ByteUtils;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Packs one task's records into compressed {@link Block}s, in order for each partition. */
public final class BlockPacker {
  /** What all of a task's open blocks may hold together, and the least that each may. */
  private static final int OPEN_BYTES = 16 << 20;

  private static final int LEAST_BYTES = 16 << 10;

  /** A record's attributes, the distance of its time from the batch's, and its count of headers. */
  private static final int ZEROES = 3;

  private static final int LONGEST_VARINT = 5;

  private final Compression compression;
  private final int blockBytes;
  private final ByteBuffer[] open;
  private final int[] records;
  private final Consumer<Block> out;
  private final ByteBufferOutputStream packed = new ByteBufferOutputStream(1024);

  /** A record that is longer than {@code mostBytes} gets a block of its own. */
  public BlockPacker(Kafka kafka, int partitions, int mostBytes, Consumer<Block> out) {
    compression = kafka.compression();
    blockBytes =
        Math.min(
            Math.min(mostBytes, kafka.batchBytes()),
            Math.max(LEAST_BYTES, OPEN_BYTES / partitions));
    open =
        Stream.generate(() -> ByteBuffer.allocate(0)).limit(partitions).toArray(ByteBuffer[]::new);
    records = new int[partitions];
    this.out = out;
  }

  public void add(int partition, @Nullable UTF8String key, @Nullable UTF8String value) {
    int fixed = ZEROES + size(key) + size(value);
    int most = fixed + 2 * LONGEST_VARINT;
    if (open[partition].remaining() < most) {
      makeRoom(partition, most);
    }
    ByteBuffer block = open[partition];
    int index = records[partition]++;
    ByteUtils.writeVarint(fixed + ByteUtils.sizeOfVarint(index), block);
    block.putShort((short) 0);
    ByteUtils.writeVarint(index, block);
    put(key, block);
    put(value, block);
    block.put((byte) 0);
  }

  /** Gives out the blocks that are not yet full. */
  public void finish() {
    IntStream.range(0, open.length).forEach(this::seal);
  }

  private static int size(@Nullable UTF8String part) {
    return part == null ? 1 : ByteUtils.sizeOfVarint(part.numBytes()) + part.numBytes();
  }

  private static void put(@Nullable UTF8String part, ByteBuffer block) {
    ByteUtils.writeVarint(part == null ? -1 : part.numBytes(), block);
    if (part != null) {
      part.writeTo(block);
    }
  }

  private void makeRoom(int partition, int more) {
    if (more > Limits.MESSAGE_BYTES) {
      throw new LakehopException(
          "a record of its output is longer than the limit of %d MiB"
              .formatted(Limits.MESSAGE_BYTES >> 20));
    }
    if (open[partition].position() + more > blockBytes) {
      seal(partition);
    }
    ByteBuffer block = open[partition];
    if (block.remaining() < more) {
      int capacity = Math.max(block.position() + more, Math.min(blockBytes, 4 * block.capacity()));
      open[partition] = ByteBuffer.allocate(capacity).put(block.flip());
    }
  }

  private void seal(int partition) {
    if (records[partition] == 0) {
      return;
    }
    ByteBuffer block = open[partition];
    packed.position(Block.HEADER_BYTES);
    try (OutputStream stream = compression.wrapForOutput(packed, RecordBatch.MAGIC_VALUE_V2)) {
      stream.write(block.array(), block.arrayOffset(), block.position());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] bytes = new byte[packed.position()];
    packed.buffer().get(0, bytes);
    out.accept(new Block(bytes, partition, records[partition], compression.type()));
    open[partition] = block.capacity() > blockBytes ? ByteBuffer.allocate(0) : block.clear();
    records[partition] = 0;
  }
}
