package dev.lakehop.writer.change;

import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.topic.RecordDecoder;
import dev.lakehop.writer.design.RowPlan;
import java.io.Serializable;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/**
 * Puts replayed dead letters back in their places. A table knows neither when it took a row nor
 * which keys a null value deleted, so the records that came after a letter are read again to tell.
 *
 * @param held the offsets up to which the table has the topic
 */
public record Replay(Batch batch, String letterTopic, String topic, List<Long> held)
    implements Serializable {
  /** A decoder that passes over each letter that a later record would have replaced. */
  public RecordDecoder decoder(RowPlan plan) {
    ChangeDecoder changes = new ChangeDecoder(plan);
    if (!plan.table().keyed()) {
      return changes;
    }
    LaterRecords later = new LaterRecords(plan);
    Kafka kafka = batch.lease().kafka();
    try (Topics topics = new Topics(kafka)) {
      Topics.Description info = topics.find(topic).orElseThrow();
      try (Originals originals = new Originals(kafka, topics, info)) {
        PartitionScan.read(
            kafka,
            new TopicPartition(letterTopic, 0),
            batch.plan().replayFrom(),
            batch.plan().replayTo(),
            record -> {
              if (DeadLetter.stageOf(record).equals(batch.lease().id().stage())) {
                later.follow(DeadLetter.from(record), originals);
              }
            });
      }
      List<Long> starts = topics.starts(info);
      List<Long> byTime = later.earliestUnplaced().map(time -> topics.at(info, time)).orElse(held);
      for (int p = 0; p < held.size(); p++) {
        long from = Math.max(starts.get(p), Math.min(byTime.get(p), later.firstOffset(p)));
        PartitionScan.read(kafka, new TopicPartition(topic, p), from, held.get(p), later::hear);
      }
    }
    return record -> {
      Change change = changes.decode(record);
      return change == null || later.replaced(record.origin()) ? null : change;
    };
  }
}
