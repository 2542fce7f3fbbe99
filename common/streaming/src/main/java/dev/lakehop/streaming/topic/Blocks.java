package dev.lakehop.streaming.topic;

import com.google.common.collect.AbstractIterator;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.ledger.UnitWriter;
import dev.lakehop.streaming.stage.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * One task's records, packed into blocks for the units that will send them. Shuffling a few large
 * blocks costs next to nothing beside shuffling rows.
 */
final class Blocks extends AbstractIterator<Tuple2<Long, byte[]>> implements RowEncoder.Records {
  private static final int BLOCK_BYTES = 256 << 10;

  private final Iterator<InternalRow> rows;
  private final RowEncoder encoder;
  private final Routing routing;
  private final Bytes[] filling;
  private final Deque<Tuple2<Long, byte[]>> full = new ArrayDeque<>();
  private final int task;
  private int sealed;

  Blocks(Batch batch, int task, int units, Iterator<InternalRow> rows, RowEncoder encoder) {
    this.rows = rows;
    this.encoder = encoder;
    routing = new Routing(batch, task);
    filling = Stream.generate(() -> new Bytes(1024)).limit(units).toArray(Bytes[]::new);
    this.task = task;
  }

  @Override
  protected Tuple2<Long, byte[]> computeNext() {
    while (full.isEmpty() && rows.hasNext()) {
      encoder.encode(rows.next(), this);
    }
    for (int unit = 0; unit < filling.length && full.isEmpty(); unit++) {
      if (filling[unit].size() > 0) {
        seal(unit);
      }
    }
    return full.isEmpty() ? endOfData() : full.remove();
  }

  @Override
  public void add(@Nullable UTF8String key, @Nullable UTF8String value) {
    int partition = routing.partitionOf(key == null ? null : key.getBytes());
    int unit = partition % filling.length;
    append(value, append(key, filling[unit].addInt(partition)));
    if (filling[unit].size() >= BLOCK_BYTES) {
      seal(unit);
    }
  }

  private static Bytes append(@Nullable UTF8String part, Bytes block) {
    return part == null ? block.addInt(-1) : block.addInt(part.numBytes()).add(part);
  }

  private void seal(int unit) {
    full.add(new Tuple2<>(Lanes.key(unit, task, sealed++), filling[unit].copy()));
    filling[unit].clear();
  }

  /** Sends the records of a block. */
  static void unpack(byte[] block, UnitWriter unit) {
    ByteBuffer in = ByteBuffer.wrap(block);
    Long now = System.currentTimeMillis();
    while (in.hasRemaining()) {
      unit.send(new ProducerRecord<>(unit.topic(), in.getInt(), now, part(in), part(in)));
    }
  }

  private static byte @Nullable [] part(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0) {
      return null;
    }
    byte[] part = new byte[length];
    in.get(part);
    return part;
  }
}
