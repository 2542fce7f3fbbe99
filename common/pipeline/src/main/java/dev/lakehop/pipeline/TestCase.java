package dev.lakehop.pipeline;

import java.util.List;

/**
 * One of a pipeline's own tests.
 *
 * @param batches the input: lines of a file for an ingest, and else the values of records
 * @param expected the rows of the result, each a JSON object, in any order
 * @param deadLetters the reason of each dead letter that is expected
 */
public record TestCase(
    Line line,
    Stage stage,
    List<List<String>> batches,
    List<String> expected,
    List<String> deadLetters) {
  public InvalidPipeline mistake(String cause) {
    return new InvalidPipeline(List.of(new Problem(line, cause)));
  }
}
