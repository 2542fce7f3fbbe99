package dev.lakehop.pipeline;

import java.util.List;
import java.util.Optional;

/**
 * A Hudi table's changes, to a topic.
 *
 * @param key the columns that tell the table's rows apart; empty to take them from the table
 * @param columns empty for all of them
 */
public record Export(
    StageSettings settings,
    Location table,
    Since since,
    Format format,
    List<String> key,
    List<String> columns,
    Optional<String> where,
    Output to)
    implements Stage {

  @Override
  public String kind() {
    return "export";
  }

  @Override
  public Optional<String> outputTopic() {
    return to.topicName();
  }

  /** What a record of the feed holds. */
  public enum Format {
    LATEST_STATE,
    DEBEZIUM
  }
}
