package dev.lakehop.streaming.topic;

import dev.lakehop.streaming.kafka.Block;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.ledger.UnitWriter;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.Sink;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;

/** Writes rows to a topic exactly once, in transactional units. */
public final class TopicSink implements Sink {
  private enum Order {
    BY_TASK,
    IN_ORDER,
    KEYLESS
  }

  private final String topic;
  private final RowEncoder.Factory encoders;
  private final Order order;

  private TopicSink(String topic, RowEncoder.Factory encoders, Order order) {
    this.topic = topic;
    this.encoders = encoders;
    this.order = order;
  }

  /**
   * Each task sends its own rows. This suits rows whose task is fixed by their key, as in a state
   * partition: a task must hold the same rows on a replay, and all the rows of its keys.
   */
  public static Sink byTask(String topic, RowEncoder.Factory encoders) {
    return new TopicSink(topic, encoders, Order.BY_TASK);
  }

  /** Keeps the order of the tasks and of their rows, in each partition of the topic. */
  public static Sink inOrder(String topic, RowEncoder.Factory encoders) {
    return new TopicSink(topic, encoders, Order.IN_ORDER);
  }

  /**
   * Like {@link #inOrder}, for records with no key: a task with partitions of its own needs no
   * shuffle.
   */
  public static Sink keyless(String topic, RowEncoder.Factory encoders) {
    return new TopicSink(topic, encoders, Order.KEYLESS);
  }

  @Override
  public Written write(Batch batch, JavaRDD<InternalRow> rows) {
    int tasks = rows.getNumPartitions();
    if (order == Order.BY_TASK || tasks <= 1) {
      return Written.to(sendByTask(batch, rows, 1));
    }
    boolean apart = order == Order.KEYLESS && tasks <= batch.plan().partitions();
    return Written.to(apart ? sendByTask(batch, rows, tasks) : sendInOrder(batch, rows));
  }

  private List<Span> sendByTask(Batch batch, JavaRDD<InternalRow> rows, int shares) {
    String to = topic;
    RowEncoder.Factory factory = encoders;
    return rows.mapPartitionsWithIndex(
            (task, part) -> {
              Routing routing = new Routing(batch, task, shares);
              return send(batch, task, to, new Blocks(batch, routing, part, factory.open()));
            },
            false)
        .collect();
  }

  /** Shuffling a few compressed blocks costs next to nothing beside shuffling rows. */
  private List<Span> sendInOrder(Batch batch, JavaRDD<InternalRow> rows) {
    String to = topic;
    RowEncoder.Factory factory = encoders;
    int units = Math.min(batch.tasks(), batch.plan().partitions());
    Lanes lanes = new Lanes(units, rows.getNumPartitions());
    // A task's keyless rows all go to one unit, so that none changes units if others are given up.
    JavaPairRDD<Long, byte[]> blocks =
        JavaPairRDD.fromJavaRDD(
                rows.mapPartitionsWithIndex(
                    (task, part) ->
                        lanes.keyed(
                            task,
                            new Blocks(
                                batch, new Routing(batch, task, units), part, factory.open())),
                    false))
            .partitionBy(lanes);
    List<Span> spans =
        lanes
            .byUnit(blocks)
            .mapPartitionsWithIndex((unit, part) -> send(batch, unit, to, part), false)
            .collect();
    blocks.rdd().cleanShuffleDependencies(false);
    return spans;
  }

  private static Iterator<Span> send(Batch batch, int index, String topic, Iterator<Block> blocks) {
    try (UnitWriter unit = batch.unit("out-" + index, topic, batch.plan().partitions())) {
      blocks.forEachRemaining(unit::send);
      return unit.commit().iterator();
    }
  }
}
