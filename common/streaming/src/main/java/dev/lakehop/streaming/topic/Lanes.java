package dev.lakehop.streaming.topic;

import com.google.common.collect.Iterators;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.kafka.Block;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import scala.Option;
import scala.Tuple2;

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

  /** A task's blocks under keys that name their lane, and that rise in source order. */
  Iterator<Tuple2<Long, byte[]>> keyed(int task, Iterator<Block> blocks) {
    AtomicLong next = new AtomicLong((long) task << TASK_SHIFT);
    return Iterators.transform(
        blocks,
        block -> {
          long unit = block.partition() % units;
          return new Tuple2<>(unit << UNIT_SHIFT | next.getAndIncrement(), block.bytes());
        });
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
  JavaRDD<Block> byUnit(JavaPairRDD<Long, byte[]> blocks) {
    return blocks
        .rdd()
        .coalesce(units, false, Option.apply(this), null)
        .toJavaRDD()
        .mapPartitions(unit -> {
          AtomicLong last = new AtomicLong(-1);
          return Iterators.transform(
              unit,
              block -> {
                if (last.getAndSet(block._1()) >= block._1()) {
                  throw new LakehopException(
                      "Spark's shuffle has changed the order of a task's records. Leave its \"spark.shuffle\" settings at their defaults");
                }
                return new Block(block._2());
              });
        });
  }
}
