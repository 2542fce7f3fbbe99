package dev.lakehop.pipeline;

import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What any stage may set.
 *
 * @param lines the line of each key of the entry, by dotted path such as {@code to.hudi}
 * @param every the least time between batches
 */
public record StageSettings(
    String name,
    Line line,
    Map<String, Line> lines,
    Duration every,
    OptionalLong maxRowsPerBatch,
    Map<String, String> spark) {

  /** The line of a key, or that of the stage if the key was left out. */
  public Line line(String key) {
    return lines.getOrDefault(key, line);
  }
}
