package dev.lakehop.cli.audit;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Span;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigResource;

/** What a topic holds at one moment. */
record Extent(String topic, String id, List<Long> starts, List<Long> ends, boolean compacted)
    implements Serializable {
  static Optional<Extent> of(String name, Topics topics) {
    return topics
        .find(name)
        .map(topic ->
            new Extent(
                name,
                topic.id(),
                topics.starts(topic),
                topics.ends(topic),
                isCompacted(name, topics)));
  }

  private static boolean isCompacted(String name, Topics topics) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
    return Kafka.await(
            requireNonNull(
                topics.admin().describeConfigs(List.of(resource)).values().get(resource)))
        .get("cleanup.policy")
        .value()
        .contains("compact");
  }

  boolean has(Span span) {
    return span.of().startsWith(topic + "/");
  }

  /** Whether retention has left all of the span. */
  boolean reachesBackTo(Span span) {
    return has(span)
        && span.partition() < starts.size()
        && starts.get(span.partition()) <= span.from();
  }
}
