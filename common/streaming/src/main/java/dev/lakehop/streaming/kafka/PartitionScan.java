package dev.lakehop.streaming.kafka;

import dev.lakehop.pipeline.LakehopException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads one partition's committed records, range after range. Records fetched beyond a range wait
 * for the next one, so a reader that is kept never fetches anything twice.
 */
public final class PartitionScan implements AutoCloseable {
  private static final Duration LONG_POLL = Duration.ofMillis(200);

  private static final int POLLS_BEFORE_DOUBT = 50;

  private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
  private final TopicPartition partition;
  private List<ConsumerRecord<ByteBuffer, ByteBuffer>> fetched = List.of();
  private int index;
  private long position = -1;

  public PartitionScan(Kafka kafka, String topic, int partition) {
    this.partition = new TopicPartition(topic, partition);
    consumer = kafka.consumer();
    consumer.assign(List.of(this.partition));
  }

  /** Hands over the records in [from, to). */
  public static void read(
      Kafka kafka,
      TopicPartition partition,
      long from,
      long to,
      Consumer<ConsumerRecord<ByteBuffer, ByteBuffer>> action) {
    if (from < to) {
      try (PartitionScan scan =
          new PartitionScan(kafka, partition.topic(), partition.partition())) {
        scan.seek(from);
        for (var record = scan.next(to); record != null; record = scan.next(to)) {
          action.accept(record);
        }
      }
    }
  }

  /** Hands over all that is committed in a topic now, partition by partition. */
  public static void readAll(
      Kafka kafka,
      Topics topics,
      Topics.Description topic,
      Consumer<ConsumerRecord<ByteBuffer, ByteBuffer>> action) {
    readLast(kafka, topics, topic, Long.MAX_VALUE, action);
  }

  /** Hands over what is committed at the last {@code offsets} offsets of each partition. */
  public static void readLast(
      Kafka kafka,
      Topics topics,
      Topics.Description topic,
      long offsets,
      Consumer<ConsumerRecord<ByteBuffer, ByteBuffer>> action) {
    List<Long> starts = topics.starts(topic);
    List<Long> ends = topics.ends(topic);
    for (int p = 0; p < topic.partitions(); p++) {
      read(
          kafka,
          new TopicPartition(topic.name(), p),
          Math.max(starts.get(p), ends.get(p) - offsets),
          ends.get(p),
          action);
    }
  }

  public void seek(long offset) {
    if (offset != position) {
      consumer.seek(partition, offset);
      fetched = List.of();
      index = 0;
      position = offset;
    }
  }

  /** The next record below {@code end}, or null. It waits for transactions that are open. */
  public @Nullable ConsumerRecord<ByteBuffer, ByteBuffer> next(long end) {
    for (int polls = 1; index == fetched.size(); polls++) {
      if (position >= end || consumer.position(partition) >= end) {
        position = Math.max(position, end);
        return null;
      }
      if (polls % POLLS_BEFORE_DOUBT == 0 && consumer.partitionsFor(partition.topic()).isEmpty()) {
        throw new LakehopException("topic \"%s\" has been deleted".formatted(partition.topic()));
      }
      fetch(LONG_POLL);
    }
    if (fetched.get(index).offset() >= end) {
      position = Math.max(position, end);
      return null;
    }
    return take();
  }

  /** The next record if one has arrived, or null. */
  public @Nullable ConsumerRecord<ByteBuffer, ByteBuffer> poll() {
    if (index == fetched.size()) {
      fetch(Duration.ZERO);
    }
    return index == fetched.size() ? null : take();
  }

  private ConsumerRecord<ByteBuffer, ByteBuffer> take() {
    ConsumerRecord<ByteBuffer, ByteBuffer> record = fetched.get(index++);
    position = record.offset() + 1;
    return record;
  }

  private void fetch(Duration wait) {
    try {
      fetched = consumer.poll(wait).records(partition);
      index = 0;
    } catch (OffsetOutOfRangeException e) {
      throw new LakehopException(
          ("topic \"%s\" no longer has offset %d of partition %d: retention removed it, or the"
                  + " topic was made anew. To go on without those records, use: lakehop reset")
              .formatted(partition.topic(), position, partition.partition()),
          e);
    }
  }

  @Override
  public void close() {
    consumer.close(Duration.ZERO);
  }
}
