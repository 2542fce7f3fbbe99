package dev.lakehop.streaming.stage;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.StructType;

/**
 * A stage's one streaming query: source, transform, sink.
 *
 * @param query absent if the source's rows go to the sink as they are
 * @param definition the settings that decide what each record becomes, as any text without secrets.
 *     A batch that has committed part of its output is finished only under the same definition.
 */
public record Flow<R>(Source<R> source, Optional<Query> query, Sink sink, String definition) {
  public static <R> Flow<R> of(Source<R> source, Sink sink, String definition) {
    return new Flow<>(source, Optional.empty(), sink, definition);
  }

  /**
   * What Spark computes between source and sink.
   *
   * @param input the columns of the source's rows
   * @param stateful whether it keeps state, and so needs its checkpoint
   */
  public record Query(
      StructType input, UnaryOperator<Dataset<Row>> transform, OutputMode mode, boolean stateful) {}
}
