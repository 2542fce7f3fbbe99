package dev.lakehop.streaming.topic;

import com.google.common.collect.AbstractIterator;
import dev.lakehop.streaming.kafka.Block;
import dev.lakehop.streaming.kafka.BlockPacker;
import dev.lakehop.streaming.stage.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One task's rows as blocks for their partitions, made as they are asked for. */
final class Blocks extends AbstractIterator<Block> implements RowEncoder.Records {
  private final Iterator<InternalRow> rows;
  private final RowEncoder encoder;
  private final Routing routing;
  private final Deque<Block> full = new ArrayDeque<>();
  private final BlockPacker packer;

  Blocks(Batch batch, Routing routing, Iterator<InternalRow> rows, RowEncoder encoder) {
    this.rows = rows;
    this.encoder = encoder;
    this.routing = routing;
    packer =
        new BlockPacker(
            batch.lease().kafka(), batch.plan().partitions(), batch.recordLimit(), full::add);
  }

  @Override
  protected Block computeNext() {
    while (full.isEmpty() && rows.hasNext()) {
      encoder.encode(rows.next(), this);
    }
    if (full.isEmpty()) {
      packer.finish();
    }
    return full.isEmpty() ? endOfData() : full.remove();
  }

  @Override
  public void add(@Nullable UTF8String key, @Nullable UTF8String value) {
    packer.add(routing.partitionOf(key == null ? null : key.getBytes()), key, value);
  }
}
