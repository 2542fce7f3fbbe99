package dev.lakehop.streaming.spark;

import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** The engine behind Spark's public API. A Spark Connect session has none, and is not supported. */
public final class Classic {
  private Classic() {}

  public static org.apache.spark.sql.classic.SparkSession session(SparkSession spark) {
    return (org.apache.spark.sql.classic.SparkSession) spark;
  }

  public static org.apache.spark.sql.classic.Dataset<Row> dataset(Dataset<Row> rows) {
    return (org.apache.spark.sql.classic.Dataset<Row>) rows;
  }

  /** Analyses the plan, and runs it if it is a command. */
  public static Dataset<Row> frame(SparkSession spark, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(session(spark), plan);
  }

  public static Dataset<Row> frame(
      SparkSession spark, JavaRDD<InternalRow> rows, StructType columns) {
    return session(spark).internalCreateDataFrame(rows.rdd(), columns, false);
  }

  /** The rows as one batch of a stream. */
  public static Dataset<Row> streaming(
      SparkSession spark, JavaRDD<InternalRow> rows, StructType columns) {
    return session(spark).internalCreateDataFrame(rows.rdd(), columns, true);
  }
}
