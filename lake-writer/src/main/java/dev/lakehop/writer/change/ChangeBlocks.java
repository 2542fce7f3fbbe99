package dev.lakehop.writer.change;

import com.google.common.collect.AbstractIterator;
import dev.lakehop.streaming.codec.Bytes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Tuple2;

/**
 * Packs one task's changes into blocks for their shards. A change's heading and its row travel
 * apart, and a shard gets all headings before any row, each in source order. So it can judge the
 * whole batch first, and then write just the winners, with no row held in memory.
 */
final class ChangeBlocks extends AbstractIterator<Tuple2<Integer, byte[]>> {
  /** Each shard has a lane for headings, and the next for rows. */
  static final int LANES = 2;

  private static final int BLOCK_BYTES = 256 << 10;

  /** Rows without keys stay with their folder's shard, until there are this many. */
  private static final int RUN = 1 << 15;

  private final Iterator<InternalRow> changes;
  private final int shards;
  private final boolean keyed;
  private final Function<Bytes, byte[]> packer;
  private final Bytes[] lanes;
  private final Map<UTF8String, int[]> counts = new HashMap<>();
  private final Deque<Tuple2<Integer, byte[]>> full = new ArrayDeque<>();

  ChangeBlocks(Iterator<InternalRow> changes, int shards, boolean keyed, Shelf shelf) {
    this.changes = changes;
    this.shards = shards;
    this.keyed = keyed;
    packer = shelf.packer();
    lanes =
        Stream.generate(() -> new Bytes(1024)).limit((long) shards * LANES).toArray(Bytes[]::new);
  }

  @Override
  protected Tuple2<Integer, byte[]> computeNext() {
    while (full.isEmpty() && changes.hasNext()) {
      add((Change) changes.next());
    }
    for (int shard = 0; shard < shards && full.isEmpty(); shard++) {
      seal(shard);
    }
    return full.isEmpty() ? endOfData() : full.remove();
  }

  @SuppressWarnings("EnumOrdinal") // Blocks do not outlive the batch.
  private void add(Change change) {
    int shard = keyed ? Shard.numberOf(change.key, shards) : spread(change.folder);
    Bytes headings = lanes[shard * LANES].add((char) change.action.ordinal());
    Bytes rows = lanes[shard * LANES + 1];
    int keyBytes = change.key.numBytes();
    headings.addInt(keyBytes).add(change.key);
    headings.addInt(change.order.size()).add(change.order.array(), 0, change.order.size());
    if (change.action == Action.PUT) {
      headings.addInt(change.folder.numBytes()).add(change.folder);
      int size = change.row.getSizeInBytes();
      // A projection writes its row at the start of a byte array.
      rows.addInt(size + keyBytes + Integer.BYTES)
          .add((byte[]) change.row.getBaseObject(), 0, size);
      rows.add(change.key).addInt(keyBytes);
    }
    if (headings.size() + rows.size() >= BLOCK_BYTES) {
      seal(shard);
    }
  }

  private int spread(UTF8String folder) {
    int seen = counts.computeIfAbsent(folder, first -> new int[1])[0]++;
    return Math.floorMod(folder.hashCode() + seen / RUN, shards);
  }

  private void seal(int shard) {
    for (int lane = shard * LANES; lane < (shard + 1) * LANES; lane++) {
      if (lanes[lane].size() > 0) {
        full.add(new Tuple2<>(lane, packer.apply(lanes[lane])));
        lanes[lane].clear();
      }
    }
  }
}
