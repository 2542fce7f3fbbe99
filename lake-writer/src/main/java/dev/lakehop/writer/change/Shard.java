package dev.lakehop.writer.change;

import java.io.Serializable;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * One of a power of two equal parts of all keys. When a table doubles its shards, each falls into
 * two, so files never have to be rewritten for it. Tables depend on the hash staying as it is.
 */
public record Shard(int number, int of) implements Serializable {
  public static final Shard ALL = new Shard(0, 1);

  private static final int SEED = 0x1a4e;

  static int numberOf(UTF8String key, int shards) {
    return shards == 1
        ? 0
        : Murmur3_x86_32.hashUnsafeBytes2(
                key.getBaseObject(), key.getBaseOffset(), key.numBytes(), SEED)
            & (shards - 1);
  }

  public boolean holds(UTF8String key) {
    return numberOf(key, of) == number;
  }

  /** Whether all the keys of the other are in this one. */
  public boolean covers(Shard other) {
    return of <= other.of && (other.number & (of - 1)) == number;
  }
}
