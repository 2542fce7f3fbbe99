package dev.lakehop.aggregate;

import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.stage.Checkpoint;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.stage.Surroundings;
import dev.lakehop.streaming.topic.TopicReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** An aggregate's reset: drop the state, take back the results, and read the topic again. */
final class Recompute {
  private static final int KEYS_HELD = 1_000_000;

  private Recompute() {}

  static Reset plan(Aggregate stage, StageContext context) {
    TopicReader reader = AggregateSource.reader(stage, context);
    if (context.around().topics().find(stage.from().topic()).isEmpty()) {
      return Reset.needless();
    }
    if (reader.gap().isPresent()
        && !Fingerprint.stored(context).map(Fingerprint::binding).orElse(true)) {
      // Each row stands alone, so those that were sent stay right.
      return reader.skipGap();
    }
    reader.moveTo(AggregateSource.origin(reader, context));
    Optional<Topics.Description> output =
        stage.outputTopic().flatMap(context.around().topics()::find);
    boolean updates =
        stage
                .outputTopic()
                .flatMap(context::findShape)
                .filter(old -> old.content() == Shape.Content.UPDATES)
                .isPresent()
            && sendsUpdatesNow(stage, context);
    String results =
        output.isEmpty()
            ? ""
            : updates
                ? " Each key of topic \"%s\" is deleted, and comes back if it is still a result."
                    .formatted(output.get().name())
                : " Topic \"%s\" is deleted and filled anew, so its readers must start again."
                    .formatted(output.get().name());
    return new Reset(
        "It will drop its state and dead letters, and recompute from topic \"%s\".%s"
            .formatted(stage.from().topic(), results),
        reader.gap(),
        true,
        true,
        () -> {
          Checkpoint.discard(context);
          output.ifPresent(topic -> takeBack(topic, updates, context.around()));
          Fingerprint.forget(context);
          AggregateSource.startAgain(reader, context);
        });
  }

  private static boolean sendsUpdatesNow(Aggregate stage, StageContext context) {
    Shape input = context.shapeOf(stage.from().topic());
    return StageQuery.build(stage, context.pipeline(), input, context.spark()).output().content()
        == Shape.Content.UPDATES;
  }

  private static void takeBack(Topics.Description topic, boolean updates, Surroundings around) {
    if (!updates) {
      Kafka.await(around.topics().admin().deleteTopics(List.of(topic.name())).all());
      while (around.topics().find(topic.name()).isPresent()) {
        Pause.of(Duration.ofMillis(10));
      }
      return;
    }
    AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    try (KafkaProducer<byte[], byte[]> producer = around.kafka().producer(null)) {
      Set<ByteBuffer> deleted = new HashSet<>();
      PartitionScan.readAll(
          around.kafka(),
          around.topics(),
          topic,
          record -> {
            byte[] key = Kafka.bytes(record.key());
            if (deleted.size() == KEYS_HELD) {
              deleted.clear();
            }
            if (record.value() != null && key != null && deleted.add(ByteBuffer.wrap(key))) {
              Future<RecordMetadata> _ =
                  producer.send(
                      new ProducerRecord<>(topic.name(), record.partition(), key, null),
                      (sent, problem) -> failure.compareAndSet(null, problem));
            }
          });
    }
    if (failure.get() != null) {
      throw new KafkaException(failure.get());
    }
  }
}
