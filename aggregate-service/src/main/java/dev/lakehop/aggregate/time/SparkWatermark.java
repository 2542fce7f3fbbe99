package dev.lakehop.aggregate.time;

import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.streaming.MicroBatchExecution;
import org.apache.spark.sql.execution.streaming.StreamExecution;
import org.apache.spark.sql.execution.streaming.StreamingQueryWrapper;
import org.apache.spark.sql.execution.streaming.WatermarkPropagator;

/**
 * Puts our watermark in place of Spark's, which follows the one furthest record and begins in 1970.
 * Both methods are called on the query's own thread.
 */
public final class SparkWatermark {
  private static final String PROPAGATOR = "watermarkPropagator";

  private SparkWatermark() {}

  /**
   * Spark reads its tracker just after it has asked the source for an offset, and keeps the value
   * in its checkpoint.
   */
  public static void set(SparkSession spark, long millis) {
    execution(spark).watermarkTracker().setWatermark(millis);
  }

  /** Call before a batch is planned. Without it, Spark drops all rows from before 1970. */
  public static void allowEarlyTimes(SparkSession spark) {
    MicroBatchExecution query = execution(spark);
    try {
      WatermarkPropagator own = (WatermarkPropagator) FieldUtils.readField(query, PROPAGATOR, true);
      if (!(own instanceof FromTheBeginning)) {
        FieldUtils.writeField(query, PROPAGATOR, new FromTheBeginning(own), true);
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static MicroBatchExecution execution(SparkSession spark) {
    String id = spark.sparkContext().getLocalProperty(StreamExecution.QUERY_ID_KEY());
    return (MicroBatchExecution) ((StreamingQueryWrapper) spark.streams().get(id)).streamingQuery();
  }

  /** Spark hands no operator a watermark below zero, so it gets to count from our beginning. */
  private record FromTheBeginning(WatermarkPropagator spark) implements WatermarkPropagator {
    @Override
    public void propagate(long batch, SparkPlan plan, long millis) {
      spark.propagate(batch, plan, millis - Watermarks.BEGINNING);
    }

    @Override
    public long getInputWatermarkForLateEvents(long batch, long operator) {
      return spark.getInputWatermarkForLateEvents(batch, operator) + Watermarks.BEGINNING;
    }

    @Override
    public long getInputWatermarkForEviction(long batch, long operator) {
      return spark.getInputWatermarkForEviction(batch, operator) + Watermarks.BEGINNING;
    }

    @Override
    public void purge(long batch) {
      spark.purge(batch);
    }
  }
}
