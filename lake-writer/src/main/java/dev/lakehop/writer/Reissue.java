package dev.lakehop.writer;

import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.TopicPosition;
import dev.lakehop.writer.change.Originals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;

/**
 * Sorts a stage's dead letters out when it goes on from its table, and not from its ledger. Letters
 * cannot be taken back one by one, so all are declared void and those that stand are sent again.
 *
 * @param position how much of the topic the table holds
 */
record Reissue(StageContext context, String topic, TopicPosition position) {
  /**
   * One record, whatever its letters say of it. The timestamp tells it from one of an earlier
   * topic.
   */
  private record Original(String origin, String timestamp) {
    static Original of(DeadLetter letter) {
      return new Original(letter.origin(), letter.context());
    }
  }

  /**
   * Goes through the letters from the offset on, none of which is in the table.
   *
   * @return the offset from which letters wait afterwards
   */
  long from(long offset) {
    Kafka kafka = context.around().kafka();
    Topics topics = context.around().topics();
    Topics.Description letters = topics.find(context.pipeline().deadLetterTopic()).orElseThrow();
    long start = Math.max(offset, topics.starts(letters).get(0));
    long end = topics.highWatermarks(letters).get(0);
    Map<Original, Long> standing = new HashMap<>();
    AtomicBoolean wrong = new AtomicBoolean();
    try (Originals originals = new Originals(kafka, topics, topics.find(topic).orElseThrow())) {
      forEach(
          start,
          end,
          (at, letter) -> {
            boolean stands = !isReadAgain(letter, originals);
            boolean waits = at >= context.ledger().replayedTo();
            boolean repeated = stands && standing.put(Original.of(letter), at) != null;
            wrong.compareAndSet(false, stands != waits || repeated);
          });
    }
    if (!wrong.get()) {
      return offset;
    }
    try (KafkaProducer<byte[], byte[]> producer = kafka.producer(null)) {
      List<Future<?>> sent = new ArrayList<>();
      forEach(
          start,
          end,
          (at, letter) -> {
            if (at.equals(standing.get(Original.of(letter)))) {
              sent.add(producer.send(letter.toRecord(letters.name(), context.id().stage())));
            }
          });
      producer.flush();
      sent.forEach(Kafka::await);
    }
    if (!standing.isEmpty()) {
      context.say(
          "dead letters whose records the table lacks: %d. They wait for: lakehop dead-letters replay"
              .formatted(standing.size()));
    }
    return end;
  }

  private boolean isReadAgain(DeadLetter letter, Originals originals) {
    return letter
            .place()
            .filter(place ->
                place.offset() >= position.widenedTo(place.partition() + 1).get(place.partition()))
            .isPresent()
        && originals.find(letter).isPresent();
  }

  private void forEach(long start, long end, BiConsumer<Long, DeadLetter> action) {
    PartitionScan.read(
        context.around().kafka(),
        new TopicPartition(context.pipeline().deadLetterTopic(), 0),
        start,
        end,
        record -> {
          if (DeadLetter.stageOf(record).equals(context.id().stage())) {
            action.accept(record.offset(), DeadLetter.from(record));
          }
        });
  }
}
