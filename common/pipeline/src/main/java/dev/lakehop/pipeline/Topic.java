package dev.lakehop.pipeline;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A declared topic.
 *
 * @param text whether records are raw strings, seen as columns {@code key} and {@code value}
 * @param columns empty if the entry only sets up a topic whose columns a stage derives
 */
public record Topic(
    String name,
    Line line,
    boolean text,
    List<Column> columns,
    List<String> key,
    OptionalInt partitions,
    OptionalInt replicas,
    Map<String, String> config) {

  /** Whether the entry says what the records hold. */
  public boolean hasShape() {
    return text || !columns.isEmpty();
  }
}
