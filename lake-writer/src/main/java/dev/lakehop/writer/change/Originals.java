package dev.lakehop.writer.change;

import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the records that dead letters were made from. It is quickest if asked in their order. */
public final class Originals implements AutoCloseable {
  /** Reading this many records costs about as much as a seek. */
  private static final int NEAR = 10_000;

  private final Kafka kafka;
  private final String topic;
  private final List<Long> starts;
  private final List<Long> ends;
  private final Map<Integer, PartitionScan> scans = new HashMap<>();
  private final Map<Integer, Long> asked = new HashMap<>();

  public Originals(Kafka kafka, Topics topics, Topics.Description topic) {
    this.kafka = kafka;
    this.topic = topic.name();
    starts = topics.starts(topic);
    ends = topics.ends(topic);
  }

  /**
   * Where the topic has the letter's record. Nothing if that has expired, or the topic is another.
   */
  public Optional<DeadLetter.Place> find(DeadLetter letter) {
    return letter
        .place()
        .filter(place ->
            place.topic().equals(topic)
                && place.partition() < starts.size()
                && holds(place, letter.context()));
  }

  private boolean holds(DeadLetter.Place place, String timestamp) {
    int partition = place.partition();
    long offset = place.offset();
    if (offset < starts.get(partition) || offset >= ends.get(partition)) {
      return false;
    }
    PartitionScan scan =
        scans.computeIfAbsent(partition, first -> new PartitionScan(kafka, topic, first));
    Long last = asked.put(partition, offset);
    if (last == null || offset <= last || offset > last + NEAR) {
      scan.seek(offset);
    }
    for (var record = scan.next(offset + 1); record != null; record = scan.next(offset + 1)) {
      if (record.offset() == offset) {
        return String.valueOf(record.timestamp()).equals(timestamp);
      }
    }
    return false;
  }

  @Override
  public void close() {
    scans.values().forEach(PartitionScan::close);
  }
}
