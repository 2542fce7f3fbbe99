package dev.lakehop.streaming.kafka;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.clients.producer.internals.FutureRecordMetadata;
import org.apache.kafka.clients.producer.internals.ProduceRequestResult;
import org.apache.kafka.clients.producer.internals.ProducerBatch;
import org.apache.kafka.clients.producer.internals.Sender;
import org.apache.kafka.clients.producer.internals.TransactionManager;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Time;

/**
 * Puts whole {@link Block}s in a transactional producer's queue, which spares the cost of {@code
 * send} for each record. The producer still numbers, sends and retries them, in its transaction.
 * This class and {@link BlockAsBatch} hold all our use of the producer's internals.
 */
public final class BlockSender {
  private static final int MOST_BYTES_UNDER_WAY = 8 << 20;

  private record UnderWay(Future<RecordMetadata> answer, int bytes) {}

  private final KafkaProducer<byte[], byte[]> producer;
  private final Deque<UnderWay> underWay = new ArrayDeque<>();
  private long bytesUnderWay;

  public BlockSender(KafkaProducer<byte[], byte[]> producer) {
    this.producer = producer;
  }

  /** Tells where the block's last record lands. Waits while the broker is far behind. */
  public Future<RecordMetadata> send(String topic, Block block) {
    while (bytesUnderWay > MOST_BYTES_UNDER_WAY) {
      UnderWay oldest = underWay.remove();
      Kafka.await(oldest.answer());
      bytesUnderWay -= oldest.bytes();
    }
    // This keeps the topic's leaders known, as a send does.
    producer.partitionsFor(topic);
    try {
      Future<RecordMetadata> answer = enqueue(new TopicPartition(topic, block.partition()), block);
      underWay.add(new UnderWay(answer, block.bytes().length));
      bytesUnderWay += block.bytes().length;
      return answer;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of kafka-clients is not the one Lakehop needs", e);
    }
  }

  private Future<RecordMetadata> enqueue(TopicPartition partition, Block block)
      throws ReflectiveOperationException {
    ((TransactionManager) field(producer, "transactionManager")).maybeAddPartition(partition);
    long now = System.currentTimeMillis();
    int records = block.records();
    // Called a split batch, its memory is not handed to the producer's pool afterwards.
    ProducerBatch batch = new ProducerBatch(partition, new BlockAsBatch(block, now), now, true);
    FieldUtils.writeField(batch, "recordCount", records, true);
    Object accumulator = field(producer, "accumulator");
    @SuppressWarnings("unchecked")
    Deque<ProducerBatch> queue =
        (Deque<ProducerBatch>)
            MethodUtils.invokeMethod(accumulator, true, "getOrCreateDeque", partition);
    synchronized (queue) {
      queue.addLast(batch);
      MethodUtils.invokeMethod(field(accumulator, "incomplete"), true, "add", batch);
    }
    ((Sender) field(producer, "sender")).wakeup();
    ProduceRequestResult result = (ProduceRequestResult) field(batch, "produceFuture");
    return new FutureRecordMetadata(result, records - 1, now, -1, -1, Time.SYSTEM);
  }

  private static Object field(Object of, String name) throws IllegalAccessException {
    return FieldUtils.readField(of, name, true);
  }
}
