package dev.lakehop.writer.hudi;

import dev.lakehop.streaming.spark.Seqs;
import dev.lakehop.writer.change.Exchange;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.index.ShardState;
import dev.lakehop.writer.inventory.Inventory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag$;

/** Runs the tasks of a commit, each where its index is already in memory. */
final class Shards {
  private static final long RECORDS_PER_SHARD = 250_000;
  private static final long KEYS_PER_SHARD = 8_000_000;

  private final Inventory inventory;
  private final Map<Shard, String> versions = new HashMap<>();
  private final Map<Shard, String> executors = new HashMap<>();
  private int count;

  Shards(Inventory inventory) {
    this.inventory = inventory;
    count = inventory.shards();
  }

  List<ShardTask.Result> write(
      JavaSparkContext spark,
      ShardTask task,
      int slots,
      long records,
      JavaRDD<InternalRow> changes) {
    boolean keyed = task.writing().columns().keyed();
    int busy = (int) Math.min(slots, 1 + records / RECORDS_PER_SHARD);
    while (keyed && (count < busy || count * KEYS_PER_SHARD < inventory.rows())) {
      count *= 2;
    }
    int shards = keyed ? count : busy;
    List<Tuple2<ShardState, Seq<String>>> states =
        IntStream.range(0, shards).mapToObj(n -> located(new Shard(n, shards))).toList();
    JavaRDD<ShardState> located =
        spark
            .sc()
            .makeRDD(Seqs.of(states), ClassTag$.MODULE$.<ShardState>apply(ShardState.class))
            .toJavaRDD();
    List<ShardTask.Result> results =
        Exchange.collect(
            changes,
            shards,
            keyed,
            all ->
                located.zipPartitions(
                    all,
                    (state, arrivals) ->
                        task.run(state.next(), arrivals.next()).stream().iterator()));
    for (ShardTask.Result result : results) {
      versions.put(result.shard(), task.writing().instant());
      if (keyed) {
        executors.put(result.shard(), result.executor());
      }
    }
    return results;
  }

  private Tuple2<ShardState, Seq<String>> located(Shard shard) {
    return new Tuple2<>(
        new ShardState(
            shard,
            versions.getOrDefault(shard, ""),
            inventory.groups().stream().filter(group -> group.id().shard().covers(shard)).toList(),
            inventory.deletes().stream().filter(file -> file.shard().covers(shard)).toList()),
        Seqs.of(Stream.ofNullable(executors.get(shard)).toList()));
  }
}
