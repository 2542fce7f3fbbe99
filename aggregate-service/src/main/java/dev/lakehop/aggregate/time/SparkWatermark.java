package dev.lakehop.aggregate.time;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.MicroBatchExecution;
import org.apache.spark.sql.execution.streaming.StreamExecution;
import org.apache.spark.sql.execution.streaming.StreamingQueryWrapper;

/**
 * Puts our watermark in place of Spark's, which follows the one furthest record. Spark reads its
 * tracker just after it has asked the source for an offset, and keeps the value in its checkpoint.
 */
public final class SparkWatermark {
  private SparkWatermark() {}

  /** Call on the query's own thread, while it asks for the next batch. */
  public static void set(SparkSession spark, long millis) {
    String id = spark.sparkContext().getLocalProperty(StreamExecution.QUERY_ID_KEY());
    StreamingQueryWrapper query = (StreamingQueryWrapper) spark.streams().get(id);
    ((MicroBatchExecution) query.streamingQuery()).watermarkTracker().setWatermark(millis);
  }
}
