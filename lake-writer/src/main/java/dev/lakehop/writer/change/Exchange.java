package dev.lakehop.writer.change;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Product2;

/** Brings a batch's changes to their shards. */
public final class Exchange {
  private static final Slabs SLABS = new Slabs(4 << 20, Heap.OLD_BYTES / 8);
  private static final Map<UUID, Shelf> SHELVES = new ConcurrentHashMap<>();

  private Exchange() {}

  /** Runs a job on the arrivals, which have one partition with one element for each shard. */
  public static <T> List<T> collect(
      JavaRDD<InternalRow> changes,
      int shards,
      boolean keyed,
      Function<JavaRDD<Arrivals>, JavaRDD<T>> job) {
    UUID id = UUID.randomUUID();
    JavaRDD<T> results =
        job.apply(
            OrderedShuffle.of(
                    changes.mapPartitions(part -> new ChangeBlocks(part, shards, keyed, shelf(id))),
                    shards,
                    ChangeBlocks.LANES)
                .mapPartitions(parcels -> List.of(arrivals(parcels, shelf(id))).iterator()));
    Shelf shelf = new Shelf(SLABS);
    if (changes.context().isLocal()) {
      SHELVES.put(id, shelf);
    }
    boolean done = false;
    try {
      List<T> all = results.collect();
      done = true;
      results.rdd().cleanShuffleDependencies(false);
      return all;
    } finally {
      SHELVES.remove(id);
      shelf.close(done);
    }
  }

  private static Shelf shelf(UUID id) {
    return SHELVES.getOrDefault(id, Shelf.NONE);
  }

  private static Arrivals arrivals(Iterator<Product2<Integer, byte[]>> parcels, Shelf shelf) {
    return new Arrivals(
        Iterators.transform(
            parcels,
            parcel ->
                new Arrivals.Block(
                    parcel._1() % ChangeBlocks.LANES == 0, shelf.unpack(parcel._2()))));
  }
}
