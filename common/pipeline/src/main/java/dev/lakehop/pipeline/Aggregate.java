package dev.lakehop.pipeline;

import java.time.Duration;
import java.util.Optional;

/** A query over a topic. */
public record Aggregate(
    StageSettings settings,
    TopicInput from,
    Query query,
    Mode mode,
    Optional<Watermark> watermark,
    Output to)
    implements Stage {

  @Override
  public String kind() {
    return "aggregate";
  }

  @Override
  public Optional<String> inputTopic() {
    return Optional.of(from.topic());
  }

  @Override
  public Optional<String> outputTopic() {
    return to.topicName();
  }

  /** A mistake in the query, at its line. */
  public InvalidPipeline queryMistake(String cause) {
    return mistake(query instanceof Sql ? "sql" : "transform", cause);
  }

  /** Which rows of the result each batch sends. */
  public enum Mode {
    UPDATE,
    APPEND,
    COMPLETE
  }

  /** The two ways to write a query. */
  public sealed interface Query {}

  /** Spark SQL. */
  public record Sql(String text) implements Query {}

  /** A user's class on the DataFrame API. */
  public record TransformClass(String className) implements Query {}

  /** How event time advances. */
  public record Watermark(String column, Duration delay, Duration idle, Duration maxAhead) {}
}
