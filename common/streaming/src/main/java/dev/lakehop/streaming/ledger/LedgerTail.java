package dev.lakehop.streaming.ledger;

import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows another stage's ledger. Each look reads only what is new, so it can be frequent. */
public final class LedgerTail implements AutoCloseable {
  private final Kafka kafka;
  private final Topics topics;
  private final StageId id;
  private LedgerState state = new LedgerState();
  private String topicId = "";
  private @Nullable PartitionScan scan;

  public LedgerTail(Kafka kafka, Topics topics, StageId id) {
    this.kafka = kafka;
    this.topics = topics;
    this.id = id;
  }

  /** The stage's committed notes, as they are now. */
  public Notes notes() {
    Optional<Topics.Description> found = topics.find(id.ledgerTopic());
    found.ifPresent(this::catchUp);
    return state.notes();
  }

  private void catchUp(Topics.Description topic) {
    if (scan == null || !topic.id().equals(topicId)) {
      close();
      state = new LedgerState();
      topicId = topic.id();
      scan = new PartitionScan(kafka, topic.name(), 0);
      scan.seek(topics.starts(topic).get(0));
    }
    long end = topics.ends(topic).get(0);
    for (var record = scan.next(end); record != null; record = scan.next(end)) {
      state.load(record);
    }
  }

  @Override
  public void close() {
    if (scan != null) {
      scan.close();
      scan = null;
    }
  }
}
