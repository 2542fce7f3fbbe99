package dev.lakehop.streaming.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.kafka.Kafka;
import java.io.Serializable;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** One copy's hold on a stage's ledger: all that its tasks need to write under it. */
public record Lease(Kafka kafka, StageId id, String ledger, long epoch) implements Serializable {
  /** Throws if the entry shows that a later copy has started. */
  void verify(Entry entry) {
    if (entry instanceof Entry.Epoch other
        && (other.epoch() > epoch || !other.ledger().equals(ledger))) {
      throw new Fenced();
    }
  }

  static ProducerRecord<byte[], byte[]> record(StageId id, String key, @Nullable String json) {
    return new ProducerRecord<>(
        id.ledgerTopic(), 0, key.getBytes(UTF_8), json == null ? null : json.getBytes(UTF_8));
  }

  static ProducerRecord<byte[], byte[]> record(StageId id, Entry entry) {
    return record(id, entry.key(), Json.write(entry));
  }
}
