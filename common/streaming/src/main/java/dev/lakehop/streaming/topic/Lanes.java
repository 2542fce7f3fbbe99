package dev.lakehop.streaming.topic;

import com.google.common.collect.Iterators;
import dev.lakehop.pipeline.LakehopException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import scala.Option;

/**
 * A shuffle that keeps source order with no sort, which would hold a whole batch in memory. Each
 * task has a lane of its own to each unit, and a unit reads its lanes one after another.
 */
final class Lanes extends Partitioner implements PartitionCoalescer {
  private static final int TASK_SHIFT = 24;
  private static final int UNIT_SHIFT = 48;

  private final int units;
  private final int tasks;

  Lanes(int units, int tasks) {
    this.units = units;
    this.tasks = tasks;
  }

  /** The key of a task's n-th block. A unit's keys rise in source order. */
  static long key(int unit, int task, int n) {
    return (long) unit << UNIT_SHIFT | (long) task << TASK_SHIFT | n;
  }

  @Override
  public int numPartitions() {
    return units * tasks;
  }

  @Override
  public int getPartition(Object key) {
    long bits = (Long) key;
    return (int) (bits >>> UNIT_SHIFT) * tasks
        + (int) ((bits & ((1L << UNIT_SHIFT) - 1)) >>> TASK_SHIFT);
  }

  @Override
  public PartitionGroup[] coalesce(int most, RDD<?> lanes) {
    PartitionGroup[] groups =
        Stream.generate(() -> new PartitionGroup(Option.empty()))
            .limit(units)
            .toArray(PartitionGroup[]::new);
    for (int lane = 0; lane < numPartitions(); lane++) {
      groups[lane / tasks].partitions().addOne(lanes.partitions()[lane]);
    }
    return groups;
  }

  /** Blocks that have been shuffled into lanes, in a partition for each unit. */
  JavaRDD<byte[]> byUnit(JavaPairRDD<Long, byte[]> blocks) {
    return blocks
        .rdd()
        .coalesce(units, false, Option.apply(this), null)
        .toJavaRDD()
        .mapPartitions(
            unit -> {
              AtomicLong last = new AtomicLong(-1);
              return Iterators.transform(
                  unit,
                  block -> {
                    if (last.getAndSet(block._1()) >= block._1()) {
                      throw new LakehopException(
                          "Spark's shuffle has changed the order of a task's records. Leave its \"spark.shuffle\" settings at their defaults");
                    }
                    return block._2();
                  });
            });
  }
}
