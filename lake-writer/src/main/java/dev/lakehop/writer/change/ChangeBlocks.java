package dev.lakehop.writer.change;

import com.google.common.collect.AbstractIterator;
import dev.lakehop.streaming.codec.Bytes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Tuple2;

/**
 * Packs one task's changes into blocks for their shards. A change's heading and its row travel
 * apart, and a block's number sorts all headings before all rows, each in source order. So a shard
 * can judge the whole batch first, and then write just the winners, with no row held in memory.
 */
public final class ChangeBlocks extends AbstractIterator<Tuple2<Long, byte[]>> {
  static final long ROWS = 1L << 47;

  private static final int BLOCK_BYTES = 256 << 10;
  private static final int TASK_SHIFT = 24;
  private static final int SHARD_SHIFT = 48;

  /** Rows without keys stay with their folder's shard, until there are this many. */
  private static final int RUN = 1 << 17;

  private final Iterator<InternalRow> changes;
  private final boolean keyed;
  private final int task;
  private final Bytes[] headings;
  private final Bytes[] rows;
  private final Map<UTF8String, int[]> counts = new HashMap<>();
  private final Deque<Tuple2<Long, byte[]>> full = new ArrayDeque<>();
  private long number;

  private ChangeBlocks(Iterator<InternalRow> changes, int task, int shards, boolean keyed) {
    this.changes = changes;
    this.task = task;
    this.keyed = keyed;
    headings = Stream.generate(() -> new Bytes(1024)).limit(shards).toArray(Bytes[]::new);
    rows = Stream.generate(() -> new Bytes(1024)).limit(shards).toArray(Bytes[]::new);
    number = (long) task << TASK_SHIFT;
  }

  /** The blocks of a batch, one partition for each shard, to be read with {@link Arrivals}. */
  public static JavaRDD<Tuple2<Long, byte[]>> shuffle(
      JavaRDD<InternalRow> changes, int shards, boolean keyed) {
    return JavaPairRDD.fromJavaRDD(
            changes.<Tuple2<Long, byte[]>>mapPartitionsWithIndex(
                (task, part) -> new ChangeBlocks(part, task, shards, keyed), false))
        .repartitionAndSortWithinPartitions(new ToShard(shards))
        .rdd()
        .toJavaRDD();
  }

  private static final class ToShard extends Partitioner {
    private final int shards;

    ToShard(int shards) {
      this.shards = shards;
    }

    @Override
    public int numPartitions() {
      return shards;
    }

    @Override
    public int getPartition(Object block) {
      return (int) ((Long) block >>> SHARD_SHIFT);
    }
  }

  @Override
  protected Tuple2<Long, byte[]> computeNext() {
    while (full.isEmpty() && changes.hasNext()) {
      add((Change) changes.next());
    }
    for (int shard = 0; shard < rows.length && full.isEmpty(); shard++) {
      seal(shard);
    }
    return full.isEmpty() ? endOfData() : full.remove();
  }

  private void add(Change change) {
    int shard = keyed ? Shard.numberOf(change.key, rows.length) : spread(change.folder);
    Bytes heading = headings[shard].add((char) change.action.ordinal());
    heading.addInt(change.key.numBytes()).add(change.key);
    heading.addInt(change.order.size()).add(change.order.array(), 0, change.order.size());
    if (change.action == Action.PUT) {
      heading.addInt(change.folder.numBytes()).add(change.folder);
      int size = change.row.getSizeInBytes();
      // A projection writes its row at the start of a byte array.
      rows[shard].addInt(size).add((byte[]) change.row.getBaseObject(), 0, size);
    }
    if (heading.size() + rows[shard].size() >= BLOCK_BYTES) {
      seal(shard);
    }
  }

  private int spread(UTF8String folder) {
    int seen = counts.computeIfAbsent(folder, first -> new int[1])[0]++;
    int turn = seen < RUN ? 0 : seen / RUN + task;
    return Math.floorMod(folder.hashCode() + turn, rows.length);
  }

  private void seal(int shard) {
    seal((long) shard << SHARD_SHIFT, headings[shard]);
    seal((long) shard << SHARD_SHIFT | ROWS, rows[shard]);
  }

  private void seal(long prefix, Bytes block) {
    if (block.size() > 0) {
      full.add(new Tuple2<>(prefix | number++, block.copy()));
      block.clear();
    }
  }
}
