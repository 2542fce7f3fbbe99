package dev.lakehop.pipeline;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A topic, to a table. */
public record Write(StageSettings settings, TopicInput from, Table to) implements Stage {
  @Override
  public String kind() {
    return "write";
  }

  @Override
  public Optional<String> inputTopic() {
    return Optional.of(from.topic());
  }

  /** The table written. */
  public sealed interface Table {
    Location path();

    /** Columns, or expressions such as {@code to_date(update_time) AS day}. */
    List<String> partitionBy();
  }

  /**
   * A Hudi table.
   *
   * @param key absent for the topic's key; an empty list makes a table that is appended to
   */
  public record Hudi(
      Location path,
      Optional<List<String>> key,
      Optional<String> orderBy,
      List<String> partitionBy,
      Optional<String> deleteWhen,
      TableType tableType,
      Map<String, String> options)
      implements Table {}

  /** A folder of Parquet files. */
  public record Parquet(Location path, List<String> partitionBy) implements Table {}

  /** Hudi's two layouts. */
  public enum TableType {
    MERGE_ON_READ,
    COPY_ON_WRITE
  }
}
