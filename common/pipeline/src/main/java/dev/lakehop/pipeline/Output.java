package dev.lakehop.pipeline;

import java.util.Optional;

/** Where an ingest, an aggregate or an export sends its rows. */
public sealed interface Output {
  default Optional<String> topicName() {
    return this instanceof ToTopic to ? Optional.of(to.topic()) : Optional.empty();
  }

  /** A Kafka topic. */
  record ToTopic(String topic) implements Output {}

  /** Standard output. */
  record ToConsole() implements Output {}

  /** A bounded table served over HTTP. Aggregates only. */
  record ToMemory() implements Output {}

  /** A user's {@code ForeachWriter}. Aggregates only. */
  record ToForeach(String className) implements Output {}
}
