package dev.lakehop.writer.change;

import dev.lakehop.streaming.codec.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Holds a batch's blocks in memory for tasks in the same JVM, so that the shuffle carries only a
 * ticket for each. A block for which there is no room travels whole.
 */
final class Shelf {
  /** For tasks in different JVMs. */
  static final Shelf NONE = new Shelf(new Slabs(1, 0));

  // The last byte of a parcel tells which it is.
  private static final char WHOLE = 'w';
  private static final char TICKET = 't';

  private final Slabs slabs;
  private final List<byte[]> taken = new ArrayList<>();
  private boolean closed;

  private record Slab(int number, ByteBuffer room) {}

  Shelf(Slabs slabs) {
    this.slabs = slabs;
  }

  /** For one task: turns each block into the parcel that the shuffle carries. */
  Function<Bytes, byte[]> packer() {
    return new Function<>() {
      private Slab slab = new Slab(-1, ByteBuffer.allocate(0));

      @Override
      public byte[] apply(Bytes block) {
        int size = block.size();
        if (size > slab.room().remaining()) {
          slab = next(size).orElse(slab);
        }
        if (size > slab.room().remaining()) {
          return block.add(WHOLE).copy();
        }
        int at = slab.room().position();
        slab.room().put(block.array(), 0, size);
        return block.clear().addInt(slab.number()).addInt(at).addInt(size).add(TICKET).copy();
      }
    };
  }

  private synchronized Optional<Slab> next(int bytes) {
    Optional<byte[]> array = closed ? Optional.empty() : slabs.take(bytes);
    array.ifPresent(taken::add);
    return array.map(room -> new Slab(taken.size() - 1, ByteBuffer.wrap(room)));
  }

  /** The block, between the position and the limit. */
  synchronized ByteBuffer unpack(byte[] parcel) {
    ByteBuffer content = ByteBuffer.wrap(parcel, 0, parcel.length - 1);
    return parcel[parcel.length - 1] == WHOLE
        ? content
        : ByteBuffer.wrap(taken.get(content.getInt()), content.getInt(), content.getInt());
  }

  /**
   * @param unused whether every task has ended. Those of a failed job may go on for a while, and
   *     must not meet another batch's bytes.
   */
  synchronized void close(boolean unused) {
    closed = true;
    if (unused) {
      slabs.reuse(taken);
    } else {
      slabs.writeOff(taken);
    }
    taken.clear();
  }
}
