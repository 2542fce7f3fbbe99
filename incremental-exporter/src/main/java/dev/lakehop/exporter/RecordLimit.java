package dev.lakehop.exporter;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.codec.Limits;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Topics;
import java.util.List;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;

/** The most bytes that a record of a topic may have. */
final class RecordLimit {
  /** For the headers of the record and of its batch. */
  private static final int OVERHEAD = 512;

  private RecordLimit() {}

  static int of(Topics topics, String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    int limit = Limits.MESSAGE_BYTES;
    try {
      Config config =
          requireNonNull(
              Kafka.await(topics.admin().describeConfigs(List.of(resource)).all()).get(resource));
      return Math.min(
              limit, Integer.parseInt(config.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value()))
          - OVERHEAD;
    } catch (AuthorizationException mayNotAsk) {
      return limit - OVERHEAD;
    }
  }
}
