package dev.lakehop.writer.files;

import dev.lakehop.pipeline.Location;
import dev.lakehop.streaming.stage.StageContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** Hands a stage's Hadoop settings to its tasks, once. Spark starts only when a task needs them. */
public final class TaskSettings {
  private final StageContext context;
  private final Location table;
  private @Nullable Broadcast<SerializableConfiguration> shared;

  public TaskSettings(StageContext context, Location table) {
    this.context = context;
    this.table = table;
  }

  public JavaSparkContext spark() {
    return JavaSparkContext.fromSparkContext(context.spark().sparkContext());
  }

  /** For tasks that write to a folder below the table's. */
  public synchronized Staging staging(String folder) {
    if (shared == null) {
      shared = spark().broadcast(new SerializableConfiguration(context.hadoop()));
    }
    return new Staging(shared, table.qualified(), folder);
  }
}
