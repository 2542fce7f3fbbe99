package dev.lakehop.streaming.kafka;

import static java.util.Objects.requireNonNull;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.codec.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates topics and tells where they begin and end. */
public final class Topics implements AutoCloseable {
  /**
   * The settings of a topic that keeps the last record of each key for ever, and a delete for long.
   */
  public static final Map<String, String> COMPACTED =
      Map.of(
          "cleanup.policy",
          "compact",
          "delete.retention.ms",
          String.valueOf(Duration.ofDays(90).toMillis()));

  /** For the headers of a record and of its batch. */
  private static final int HEADER_ROOM = 512;

  private final Admin admin;

  /** A topic as it is now. A topic made anew has another id. */
  public record Description(String name, String id, int partitions) {}

  public Topics(Kafka kafka) {
    admin = kafka.connect();
  }

  public Admin admin() {
    return admin;
  }

  public Optional<Description> find(String name) {
    try {
      TopicDescription topic =
          requireNonNull(
              Kafka.await(admin.describeTopics(List.of(name)).allTopicNames()).get(name));
      return Optional.of(
          new Description(name, topic.topicId().toString(), topic.partitions().size()));
    } catch (UnknownTopicOrPartitionException e) {
      return Optional.empty();
    }
  }

  /** The topic, created if it is missing. One that exists is left as it is. */
  public Description ensure(
      String name, int partitions, OptionalInt replicas, Map<String, String> settings) {
    Optional<Description> existing = find(name);
    if (existing.isPresent()) {
      return existing.get();
    }
    int copies =
        replicas.orElseGet(() -> Math.min(3, Kafka.await(admin.describeCluster().nodes()).size()));
    Map<String, String> config = new HashMap<>();
    config.put("min.insync.replicas", copies >= 3 ? "2" : "1");
    config.put("max.message.bytes", String.valueOf(Limits.MESSAGE_BYTES));
    config.putAll(settings);
    try {
      NewTopic topic = new NewTopic(name, partitions, (short) copies).configs(config);
      Kafka.await(admin.createTopics(List.of(topic)).all());
    } catch (TopicExistsException e) {
      // Another stage was first, which serves as well.
      return awaitVisible(name);
    } catch (KafkaException e) {
      throw new LakehopException(
          "cannot create topic \"%s\": %s".formatted(name, e.getMessage()), e);
    }
    return awaitVisible(name);
  }

  private Description awaitVisible(String name) {
    while (true) {
      Optional<Description> topic = find(name);
      if (topic.isPresent()) {
        return topic.get();
      }
      Pause.of(Duration.ofMillis(5));
    }
  }

  /** The most bytes that a record of the topic may have, as far as we may ask. */
  public int recordLimit(String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    try {
      Config config =
          requireNonNull(Kafka.await(admin.describeConfigs(List.of(resource)).all()).get(resource));
      int limit = Integer.parseInt(config.get("max.message.bytes").value());
      return Math.min(Limits.MESSAGE_BYTES, limit) - HEADER_ROOM;
    } catch (AuthorizationException mayNotAsk) {
      return Limits.MESSAGE_BYTES - HEADER_ROOM;
    }
  }

  /** Each partition's oldest offset. */
  public List<Long> starts(Description topic) {
    return offsets(topic, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Each partition's end for a reader of committed records. */
  public List<Long> ends(Description topic) {
    return offsets(topic, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
  }

  /** Each partition's end, counting the records of open transactions. */
  public List<Long> highWatermarks(Description topic) {
    return offsets(topic, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Each partition's first offset at or after a time, or else its end. */
  public List<Long> at(Description topic, Instant time) {
    List<Long> ends = ends(topic);
    OffsetSpec spec = OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli()));
    List<Long> found = offsets(topic, spec, IsolationLevel.READ_COMMITTED);
    return IntStream.range(0, ends.size())
        .mapToObj(p -> found.get(p) < 0 ? ends.get(p) : found.get(p))
        .toList();
  }

  private List<Long> offsets(Description topic, OffsetSpec spec, IsolationLevel isolation) {
    List<TopicPartition> partitions =
        IntStream.range(0, topic.partitions())
            .mapToObj(p -> new TopicPartition(topic.name(), p))
            .toList();
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, spec));
    while (true) {
      try {
        // The client would ask for ever about a topic that is gone, so it is given a short time.
        var answer =
            admin.listOffsets(request, new ListOffsetsOptions(isolation).timeoutMs(10_000));
        return partitions.stream()
            .map(p -> Kafka.await(answer.partitionResult(p)).offset())
            .toList();
      } catch (RetriableException e) {
        if (find(topic.name()).filter(now -> now.id().equals(topic.id())).isEmpty()) {
          throw new LakehopException("topic \"%s\" has been deleted".formatted(topic.name()), e);
        }
        Pause.of(Duration.ofMillis(20));
      }
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ofSeconds(2));
  }
}
