package dev.lakehop.writer.change;

import com.google.common.collect.Iterators;
import dev.lakehop.streaming.spark.Seqs;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import scala.Option;
import scala.Product2;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * Shuffles blocks along numbered lanes. A partition reads its lanes one after the other, and each
 * in the order in which its blocks were made. Spark's sorting shuffle would do the same, but holds
 * the whole batch in memory to do it.
 */
final class OrderedShuffle extends RDD<Product2<Integer, byte[]>> {
  private final ShuffleDependency<Integer, byte[], byte[]> shuffle;
  private final int senders;
  private final int lanesEach;

  private record Part(int index) implements Partition {}

  private OrderedShuffle(
      SparkContext spark, ShuffleDependency<Integer, byte[], byte[]> shuffle, int lanesEach) {
    super(spark, Seqs.of(List.of(shuffle)), tag(Product2.class));
    this.shuffle = shuffle;
    this.lanesEach = lanesEach;
    senders = shuffle.rdd().getNumPartitions();
  }

  static JavaRDD<Product2<Integer, byte[]>> of(
      JavaRDD<Tuple2<Integer, byte[]>> blocks, int partitions, int lanesEach) {
    ShuffleDependency<Integer, byte[], byte[]> shuffle =
        new ShuffleDependency<>(
            blocks.rdd(),
            new HashPartitioner(partitions * lanesEach),
            SparkEnv.get().serializer(),
            Option.empty(),
            Option.empty(),
            false,
            new ShuffleWriteProcessor(),
            tag(Integer.class),
            tag(byte[].class),
            tag(byte[].class));
    return new OrderedShuffle(blocks.context(), shuffle, lanesEach).toJavaRDD();
  }

  private static <T> ClassTag<T> tag(Class<?> type) {
    return ClassTag$.MODULE$.apply(type);
  }

  @Override
  public Partition[] getPartitions() {
    return IntStream.range(0, shuffle.partitioner().numPartitions() / lanesEach)
        .mapToObj(Part::new)
        .toArray(Partition[]::new);
  }

  @Override
  public scala.collection.Iterator<Product2<Integer, byte[]>> compute(
      Partition part, TaskContext task) {
    return CollectionConverters.asScala(
        Iterators.concat(
            IntStream.range(0, lanesEach * senders)
                .mapToObj(i -> read(part.index() * lanesEach + i / senders, i % senders, task))
                .iterator()));
  }

  /** What one task put in one lane is one stretch of its shuffle file, and so in order. */
  private Iterator<Product2<Integer, byte[]>> read(int lane, int sender, TaskContext task) {
    return CollectionConverters.asJava(
        SparkEnv.get()
            .shuffleManager()
            .<Integer, byte[]>getReader(
                shuffle.shuffleHandle(),
                sender,
                sender + 1,
                lane,
                lane + 1,
                task,
                task.taskMetrics().createTempShuffleReadMetrics())
            .read());
  }
}
