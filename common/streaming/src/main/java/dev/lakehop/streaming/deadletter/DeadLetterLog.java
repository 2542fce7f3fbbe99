package dev.lakehop.streaming.deadletter;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.Ledger;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.StageId;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A pipeline's dead-letter topic, seen from outside its stages. */
public final class DeadLetterLog {
  private final Pipeline pipeline;
  private final Kafka kafka;
  private final Topics topics;
  private final Map<String, Long> replayedTo = new HashMap<>();

  public DeadLetterLog(Pipeline pipeline, Kafka kafka, Topics topics) {
    this.pipeline = pipeline;
    this.kafka = kafka;
    this.topics = topics;
  }

  /** Hands over each letter that has not been replayed, with its stage, oldest first. */
  public void forEachWaiting(BiConsumer<String, DeadLetter> action) {
    forEachRecent(Long.MAX_VALUE, action);
  }

  /** The same, for the last {@code offsets} offsets of the topic. */
  public void forEachRecent(long offsets, BiConsumer<String, DeadLetter> action) {
    forEachRecord(
        offsets,
        record -> {
          String stage = DeadLetter.stageOf(record);
          if (record.offset() >= replayedTo.computeIfAbsent(stage, this::replayedTo)) {
            action.accept(stage, DeadLetter.from(record));
          }
        });
  }

  /** How many letters each stage has ever written. */
  public Map<String, Long> countAll() {
    Map<String, Long> counts = new TreeMap<>();
    forEachRecord(
        Long.MAX_VALUE, record -> counts.merge(DeadLetter.stageOf(record), 1L, Long::sum));
    return counts;
  }

  /** How many letters of each stage have not been replayed. */
  public Map<String, Long> countWaiting() {
    Map<String, Long> counts = new TreeMap<>();
    forEachWaiting((stage, letter) -> counts.merge(stage, 1L, Long::sum));
    return counts;
  }

  /**
   * Offers the waiting letters of the chosen stages to them again, and tells how many there are.
   */
  public Map<String, Long> requestReplay(Predicate<String> chosen) {
    Optional<Entry.ReplayRequest> request =
        topics
            .find(pipeline.deadLetterTopic())
            .map(topic -> new Entry.ReplayRequest(topics.ends(topic).get(0), topic.id()));
    if (request.isEmpty()) {
      return Map.of();
    }
    Map<String, Long> counts = countWaiting();
    counts.keySet().removeIf(chosen.negate());
    for (String stage : counts.keySet()) {
      if (topics.find(new StageId(pipeline.name(), stage).ledgerTopic()).isEmpty()) {
        throw new LakehopException(
            "stage \"%s\" has no ledger. Run it once, and then replay".formatted(stage));
      }
    }
    counts
        .keySet()
        .forEach(stage ->
            Ledger.requestReplay(kafka, new StageId(pipeline.name(), stage), request.get()));
    return counts;
  }

  private void forEachRecord(
      long offsets, Consumer<ConsumerRecord<ByteBuffer, ByteBuffer>> action) {
    topics
        .find(pipeline.deadLetterTopic())
        .ifPresent(topic ->
            PartitionScan.readLast(
                kafka,
                topics,
                topic,
                offsets,
                record -> {
                  if (!DeadLetter.stageOf(record).isEmpty()) {
                    action.accept(record);
                  }
                }));
  }

  private long replayedTo(String stage) {
    LedgerState ledger = LedgerState.read(kafka, topics, new StageId(pipeline.name(), stage));
    String now = topics.find(pipeline.deadLetterTopic()).map(Topics.Description::id).orElse("");
    boolean madeAnew =
        ledger.letterTopic().filter(known -> !known.topicId().equals(now)).isPresent();
    return madeAnew ? 0 : ledger.replayedTo();
  }
}
