package dev.lakehop.benchmark.trial;

import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.data.Item;
import dev.lakehop.benchmark.process.Broker;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends an input's rows to a topic, as a producer outside the pipeline would. */
public final class Sender implements AutoCloseable {
  private final KafkaProducer<String, String> producer;
  private final String topic;
  private final Data data;

  Sender(Broker broker, String topic, Data data) {
    producer = broker.producer();
    this.topic = topic;
    this.data = data;
  }

  /** Returns once the broker has the rows from one index up to another. */
  public void send(long from, long until) {
    for (long index = from; index < until; index++) {
      Item item = data.item(index);
      // A row that is lost here fails the check of whatever reads the topic.
      var _ = producer.send(new ProducerRecord<>(topic, item.key(), item.json()));
    }
    producer.flush();
  }

  @Override
  public void close() {
    producer.close();
  }
}
