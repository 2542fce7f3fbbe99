package dev.lakehop.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RigTest {
  /** Each takes a marker, so many make a commit slow to show. */
  private static final int PARTITIONS = 40;

  @Test
  void aTransactionIsReadAsSoonAsItsCommitHasReturned(@TempDir Path folder) {
    try (Rig rig = new Rig(folder);
        KafkaProducer<byte[], byte[]> producer = TestBroker.kafka().producer(rig.named("$one"))) {
      String topic = rig.named("$out");
      rig.topics().ensure(topic, PARTITIONS, OptionalInt.empty(), Map.of());
      producer.initTransactions();
      for (int commits = 1; commits <= 20; commits++) {
        producer.beginTransaction();
        for (int partition = 0; partition < PARTITIONS; partition++) {
          var _ = producer.send(new ProducerRecord<>(topic, partition, null, new byte[1]));
        }
        producer.commitTransaction();
        assertThat(rig.records("$out")).hasSize(commits * PARTITIONS);
      }
    }
  }
}
