package dev.lakehop.peer.spark;

import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Write;
import dev.lakehop.pipeline.parse.PipelineFile;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Runs the benchmark's {@code pipeline.yaml} as people would without Lakehop: one Structured
 * Streaming query a stage, from stock sources to stock sinks.
 */
public final class PlainSpark {
  private PlainSpark() {}

  /** Takes {@code --drain} and {@code --hudi-defaults}. */
  public static void main(String[] arguments) throws StreamingQueryException, TimeoutException {
    Thread.currentThread()
        .setUncaughtExceptionHandler((thread, failure) -> {
          thread.getThreadGroup().uncaughtException(thread, failure);
          System.exit(1);
        });
    boolean drain = List.of(arguments).contains("--drain");
    HudiOptions hudi = new HudiOptions(!List.of(arguments).contains("--hudi-defaults"), drain);
    Pipeline pipeline = PipelineFile.read(Path.of("pipeline.yaml")).pipeline();
    SparkSession spark = Session.start(pipeline.stages().stream().anyMatch(PlainSpark::usesHudi));
    Queries queries = new Queries(spark, pipeline, hudi);
    for (Stage stage : pipeline.inFlowOrder()) {
      spark.sparkContext().setLocalProperty("spark.scheduler.pool", stage.name());
      DataStreamWriter<Row> writer =
          queries
              .of(stage)
              .option("checkpointLocation", pipeline.state().resolve(stage.name()).text());
      if (drain) {
        writer.trigger(Trigger.AvailableNow()).start().awaitTermination();
      } else {
        writer.start();
      }
    }
    if (!drain) {
      spark.streams().awaitAnyTermination();
    }
    System.exit(0);
  }

  private static boolean usesHudi(Stage stage) {
    return stage instanceof Export
        || (stage instanceof Write write && write.to() instanceof Write.Hudi);
  }
}
