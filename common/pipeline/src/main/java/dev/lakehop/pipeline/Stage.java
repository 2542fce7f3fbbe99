package dev.lakehop.pipeline;

import java.util.List;
import java.util.Optional;

/** One streaming query, run by the service of its kind. */
public sealed interface Stage permits Ingest, Aggregate, Write, Export {
  StageSettings settings();

  /** The block of the file that holds the stage: ingest, aggregate, write or export. */
  String kind();

  default Optional<String> inputTopic() {
    return Optional.empty();
  }

  default Optional<String> outputTopic() {
    return Optional.empty();
  }

  /** What the input that waits for the stage is counted in. */
  default String lagUnit() {
    return this instanceof Ingest ? "bytes" : "records";
  }

  default String name() {
    return settings().name();
  }

  /** How messages name the stage: {@code aggregate "revenue"}. */
  default String title() {
    return kind() + " \"" + name() + "\"";
  }

  /** A mistake in the stage's entry, at the line of a key such as {@code to.order_by}. */
  default InvalidPipeline mistake(String key, String cause) {
    return new InvalidPipeline(List.of(new Problem(settings().line(key), title() + ": " + cause)));
  }
}
